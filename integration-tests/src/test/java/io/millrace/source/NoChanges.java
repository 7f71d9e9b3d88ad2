package io.millrace.source;

import io.millrace.agent.source.ChangeSink;
import io.millrace.proto.batch.Op;

/** A sink for steps that must report nothing. */
public final class NoChanges implements ChangeSink {
    @Override
    public void change(
            Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
        throw new AssertionError("Expected no change, but got " + op);
    }

    @Override
    public void lost(int table, String cause) {
        throw new AssertionError("Expected no loss, but got: " + cause);
    }
}
