package io.millrace.agent.capture;

import com.google.protobuf.ByteString;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.source.Source;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.Position;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.util.Arrays;

/** Brings buffer and source into agreement, and starts again where they cannot be. */
final class Recovery {
    private static final Logger LOG = System.getLogger(Recovery.class.getName());

    private final Source source;
    private final CutBuffer buffer;
    private final SecureRandom random = new SecureRandom();

    Recovery(Source source, CutBuffer buffer) {
        this.source = source;
        this.buffer = buffer;
    }

    /** Comes after a start or a failure, and before the next step. */
    void run() {
        buffer.recover();
        Checkpoint last = buffer.last();
        if (last == null) {
            beginEpoch(buffer.wasErased() ? "the agent's buffer was damaged" : "the agent's buffer was new or lost");
            return;
        }
        for (Checkpoint checkpoint : Arrays.asList(last, buffer.previous())) {
            if (checkpoint != null && source.resume(checkpoint.getMark().toByteArray())) {
                buffer.rewind(checkpoint);
                return;
            }
        }
        String cause = source.whyNotAt(last.getMark().toByteArray());
        if (buffer.trimmed() == 0) {
            // A warehouse takes any epoch from its first batch, even that of an old copy of the buffer.
            beginEpoch(cause);
            return;
        }
        // What the buffer holds did happen, so it is still delivered, ahead of the reload.
        warn(cause);
        Ledger ledger = new Ledger(last);
        ledger.lostAll(cause);
        buffer.rewind(ledger.toCheckpoint()
                .setMark(ByteString.copyFrom(source.restart()))
                .build());
    }

    /** Drops the buffer's batches, and reloads every table. */
    void beginEpoch(String cause) {
        if (buffer.last() != null || buffer.wasErased()) {
            warn(cause);
        }
        buffer.restart(Checkpoint.newBuilder()
                .setPosition(Position.newBuilder().setEpoch(random.nextLong() | 1))
                .setMark(ByteString.copyFrom(source.restart()))
                .setEpochCause(cause)
                .build());
    }

    private static void warn(String cause) {
        LOG.log(Level.WARNING, "reloading every table: " + cause);
    }
}
