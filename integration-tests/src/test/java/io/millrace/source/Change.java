package io.millrace.source;

import com.google.protobuf.ByteString;
import io.millrace.proto.batch.Op;

/**
 * What a source told its sink.
 *
 * @param row as {@link Replica#text} shows it
 */
public record Change(Op op, String table, long transaction, long ordinal, long time, String row, ByteString cells) {
    /** Whether the row is there after the change. */
    public boolean adds() {
        return op == Op.INSERT || op == Op.PUT;
    }
}
