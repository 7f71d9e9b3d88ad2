package io.millrace.agent.source.sqlite;

import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The last row of the log that was consumed. Only the agent keeps it, so a step writes nothing to the source.
 *
 * @param time given to the last change, so that times rise however the log is cut into steps
 */
record Mark(long id, long nonce, long time) {
    private static final int BYTES = 3 * Long.BYTES;

    static Optional<Mark> parse(byte[] bytes) {
        ByteBuffer numbers = ByteBuffer.wrap(bytes);
        return bytes.length == BYTES
                ? Optional.of(new Mark(numbers.getLong(), numbers.getLong(), numbers.getLong()))
                : Optional.empty();
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putLong(id)
                .putLong(nonce)
                .putLong(time)
                .array();
    }
}
