package io.millrace.proto.batch;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import java.io.IOException;

/** Opens a batch that an agent has sent, and refuses what no agent makes. */
public final class Batches {
    /** What a batch holds beside its payload. The shapes of ten thousand wide tables fit. */
    private static final int MOST_DESCRIPTION_BYTES = 32 << 20;

    private Batches() {}

    /** Throws {@link Sealed.DamagedException} if it is not a batch. */
    public static Batch open(byte[] sealed) {
        if (sealed.length > MOST_DESCRIPTION_BYTES && sealed.length - payloadBytes(sealed) > MOST_DESCRIPTION_BYTES) {
            throw new Sealed.DamagedException("Invalid batch: it describes more than any that an agent makes", null);
        }
        Batch batch = Sealed.open(sealed, Batch.parser());
        try {
            batch.getCutEnd().getReloadsList().forEach(reload -> TableShape.from(reload.getShape()));
        } catch (IllegalArgumentException e) {
            throw new Sealed.DamagedException("Invalid batch: " + e.getMessage(), e);
        }
        return batch;
    }

    /** Found without parsing the rest, which takes many times its size in memory. */
    private static int payloadBytes(byte[] sealed) {
        CodedInputStream in = CodedInputStream.newInstance(sealed, Sealed.HEADER, sealed.length - Sealed.HEADER);
        try {
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                int start = in.getTotalBytesRead();
                in.skipField(tag);
                if (WireFormat.getTagFieldNumber(tag) == Batch.PAYLOAD_FIELD_NUMBER) {
                    return in.getTotalBytesRead() - start;
                }
            }
            return 0;
        } catch (IOException e) {
            throw new Sealed.DamagedException("Invalid batch: " + e.getMessage(), e);
        }
    }
}
