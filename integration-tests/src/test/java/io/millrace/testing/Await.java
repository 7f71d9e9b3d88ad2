package io.millrace.testing;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits for what another process does. */
public final class Await {
    private static final Duration POLL = Duration.ofMillis(25);

    private Await() {}

    public static void until(String what, Duration patience, BooleanSupplier condition) throws InterruptedException {
        Instant deadline = Instant.now().plus(patience);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(
                        "Cannot wait longer than " + patience.toSeconds() + " s for " + what + ".");
            }
            Thread.sleep(POLL.toMillis());
        }
    }
}
