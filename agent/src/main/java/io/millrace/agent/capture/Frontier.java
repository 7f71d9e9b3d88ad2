package io.millrace.agent.capture;

import io.millrace.v1.Position;
import java.util.concurrent.TimeUnit;

/**
 * The last moment at which capture had read everything.
 *
 * @param position the batches up to here hold every change committed before {@code sourceTime}
 * @param nanos {@link System#nanoTime} just before that snapshot was taken
 * @param lookedNanos the same, just before capture last looked for new tables
 * @param loaded whether those batches also hold every table's whole load, or say that it has stopped
 */
public record Frontier(Position position, long sourceTime, long nanos, long lookedNanos, boolean loaded) {
    /** Whether the batches hold all that was committed before a moment, in tables old and new. */
    public boolean covers(long momentNanos) {
        return loaded && lookedNanos - momentNanos >= 0;
    }

    public long ageMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
