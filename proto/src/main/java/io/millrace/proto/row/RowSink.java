package io.millrace.proto.row;

/** Takes rows one at a time. */
@FunctionalInterface
public interface RowSink {
    /** The bytes are valid only during the call. */
    void row(byte[] bytes, int offset, int length);

    default void row(RowBuffer row) {
        row(row.array(), 0, row.size());
    }
}
