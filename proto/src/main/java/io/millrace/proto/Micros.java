package io.millrace.proto;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as Millrace carries them: microseconds since 1970, UTC. */
public final class Micros {
    /** Cells count from 2000-01-01, as PostgreSQL does. */
    public static final long CELL_EPOCH = 946_684_800_000_000L;

    public static final int CELL_EPOCH_DAYS = 10_957;

    private Micros() {}

    public static long now() {
        return of(Instant.now());
    }

    public static long of(Instant instant) {
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), 1_000_000L), instant.getNano() / 1000);
    }

    public static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
