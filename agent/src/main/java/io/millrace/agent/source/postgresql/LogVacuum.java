package io.millrace.agent.source.postgresql;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Makes purged space reusable sooner than autovacuum would, since every poll reads the whole log. It runs beside capture,
 * and the server skips it if the agent does not own the log.
 */
final class LogVacuum {
    private static final System.Logger LOG = System.getLogger(LogVacuum.class.getName());
    private static final long WORTHWHILE_ROWS = 2000;
    private static final long PERIOD_NANOS = Duration.ofSeconds(2).toNanos();

    /** Giving pages back takes a lock, though only while nobody wants it, so it is kept for after a backlog. */
    private static final long SHRINK_BYTES = 16 << 20;

    private final Pool pool;
    private final String log;
    private final AtomicBoolean running = new AtomicBoolean();
    private long deadRows;
    private boolean shrinking;
    private long last = System.nanoTime();

    LogVacuum(Pool pool, String log) {
        this.pool = pool;
        this.log = log;
    }

    void purged(long rows) {
        deadRows += rows;
    }

    /** Asks for a vacuum that gives back every page it can. */
    void shrink() {
        shrinking = true;
    }

    void startIfDue() {
        if ((shrinking || deadRows >= WORTHWHILE_ROWS)
                && System.nanoTime() - last >= PERIOD_NANOS
                && running.compareAndSet(false, true)) {
            deadRows = 0;
            last = System.nanoTime();
            long shrinkBytes = shrinking ? 0 : SHRINK_BYTES;
            shrinking = false;
            Thread thread = new Thread(() -> vacuum(shrinkBytes), "millrace-log-vacuum");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void vacuum(long shrinkBytes) {
        try (Connection connection = pool.borrow()) {
            connection.setAutoCommit(true);
            String owned =
                    "SELECT pg_table_size(oid) FROM pg_class WHERE oid = ?::regclass AND pg_has_role(relowner, 'USAGE')";
            for (long bytes : Sql.query(connection, SqlText.TAG + owned, row -> row.getLong(1), log)) {
                Sql.update(
                        connection,
                        SqlText.TAG + "VACUUM (SKIP_LOCKED, TRUNCATE " + (bytes > shrinkBytes) + ") " + log);
            }
        } catch (SQLException | DatabaseException | UserException e) {
            LOG.log(Level.DEBUG, "Left the log to autovacuum", e);
        } finally {
            running.set(false);
        }
    }
}
