package io.millrace.collector.sequence;

import io.grpc.stub.StreamObserver;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Replies;
import io.millrace.v1.Reservation;
import io.millrace.v1.ReserveRequest;
import io.millrace.v1.SequencesGrpc;
import java.util.Locale;

/** Lets other loaders share the warehouse's keys. */
public final class SequencesService extends SequencesGrpc.SequencesImplBase {
    private final SequenceMaster sequences;

    public SequencesService(SequenceMaster sequences) {
        this.sequences = sequences;
    }

    @Override
    public void reserve(ReserveRequest request, StreamObserver<Reservation> reply) {
        Replies.one(reply, () -> {
            long count = request.getCount();
            if (count < 1 || count > SequenceMaster.MAX_COUNT) {
                throw new UserException(
                        "Invalid count " + count + ".", "Ask for between 1 and " + SequenceMaster.MAX_COUNT + " keys.");
            }
            // Model names are lower case, and another spelling must not start a second run of the same keys.
            long first = sequences.reserve(request.getName().strip().toLowerCase(Locale.ROOT), count);
            return Reservation.newBuilder().setFirst(first).setCount(count).build();
        });
    }
}
