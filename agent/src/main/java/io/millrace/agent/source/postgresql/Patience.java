package io.millrace.agent.source.postgresql;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats a transaction that gave up a lock rather than make the application queue behind it. */
final class Patience {
    static final String LOCK_NOT_AVAILABLE = "55P03";

    private static final String DEADLOCK = "40P01";
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private Patience() {}

    /**
     * Rolls back after each failure.
     *
     * @param purpose what follows "Cannot" if the locks never come
     */
    static <T> T retry(Connection connection, Duration limit, String purpose, Supplier<T> attempt) {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt.get();
            } catch (DatabaseException e) {
                if (!e.state().equals(LOCK_NOT_AVAILABLE) && !e.state().equals(DEADLOCK)) {
                    throw e;
                }
                Sql.run(connection::rollback);
                if (System.nanoTime() - start > limit.toNanos() || !sleep(pause)) {
                    throw UserException.passing(
                            "Cannot " + purpose + ": another transaction holds a lock that is in the way.",
                            "Try again when it has ended; pg_locks and pg_stat_activity show whose it is.",
                            e);
                }
            }
        }
    }

    private static boolean sleep(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
