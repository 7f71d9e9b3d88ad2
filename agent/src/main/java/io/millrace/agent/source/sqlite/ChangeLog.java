package io.millrace.agent.source.sqlite;

import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The log table, and how much of it is consumed. The mark's own row is never purged: it proves that the log goes on. */
final class ChangeLog {
    /** A write can fail an application's deferred transaction, so a purge waits until it frees this much. */
    static final int PURGE_ROWS = 20_000;

    private static final long PURGE_BYTES = 32 << 20;
    private static final Duration PAUSE_BETWEEN_PURGES = Duration.ofMillis(25);

    private final DatabaseFile file;
    private final ObjectNames names;
    private final LogTables tables;
    private @Nullable Mark mark;
    private long firstId;
    private long consumedBytes;

    ChangeLog(DatabaseFile file, ObjectNames names, LogTables tables) {
        this.tables = tables;
        this.file = file;
        this.names = names;
    }

    Mark mark() {
        return Objects.requireNonNull(mark, "Neither resume nor restart has succeeded");
    }

    boolean resume(byte[] bytes) {
        mark = Mark.parse(bytes)
                .filter(candidate -> file.read(connection -> continuesFrom(connection, candidate)))
                .orElse(null);
        if (mark != null) {
            firstId = file.read(this::readFirstId);
        }
        return mark != null;
    }

    /** Whether the log looks as its bound leaves it: beginning past the mark, just after an entry that was measured. */
    boolean hasDropped(byte[] bytes) {
        long first = file.read(connection -> exists(connection) ? readFirstId(connection) : 0);
        return Mark.parse(bytes)
                .filter(old -> first > old.id() && first % LogTables.MEASURED_EVERY == 1)
                .isPresent();
    }

    Mark restart() {
        Mark start = file.write(connection -> {
            tables.create().forEach(statement -> Sql.update(connection, statement));
            Sql.update(
                    connection,
                    "INSERT INTO " + names.log()
                            + " (nonce, at, capture, op) VALUES (random(), julianday('now'), 0, ?)",
                    LogOp.START.code);
            firstId = readFirstId(connection);
            return last(connection).orElseThrow();
        });
        mark = start;
        while (firstId < start.id()) {
            firstId = file.write(this::purgeSome);
            pauseIfMore();
        }
        return start;
    }

    /** Also true if the log no longer goes on from the mark, so that the next step finds that out. */
    boolean hasChanges() {
        return file.read(connection -> !exists(connection)
                || last(connection)
                        .filter(last -> last.id() == mark().id() && last.nonce() == mark().nonce())
                        .isEmpty());
    }

    boolean continuesFrom(Connection connection, Mark from) {
        String sql = "SELECT 1 FROM " + names.log() + " WHERE id = ? AND nonce = ?";
        return exists(connection)
                && !Sql.query(connection, sql, row -> true, from.id(), from.nonce())
                        .isEmpty();
    }

    void advance(Mark to, long bytes) {
        mark = to;
        consumedBytes += bytes;
    }

    /** Gives way to the application: what a busy file keeps now, a later call frees. */
    void purge(boolean leaving) {
        while (mark != null && isWorthPurging(leaving)) {
            Optional<Long> first = file.writeUnlessBusy(this::purgeSome);
            if (first.isEmpty()) {
                return;
            }
            firstId = first.get();
            consumedBytes = 0;
            if (!leaving) {
                return;
            }
            pauseIfMore();
        }
    }

    private boolean isWorthPurging(boolean leaving) {
        long rows = mark().id() - firstId;
        return rows >= PURGE_ROWS || (rows > 0 && (leaving || consumedBytes >= PURGE_BYTES));
    }

    /** Returns the id below which nothing is left to purge. */
    private long purgeSome(Connection connection) {
        if (!continuesFrom(connection, mark())) {
            return mark().id();
        }
        long end = Math.min(mark().id(), readFirstId(connection) + PURGE_ROWS);
        Sql.update(connection, "DELETE FROM " + names.log() + " WHERE id < ?", end);
        return end;
    }

    /** SQLite has no queue of writers, so without a pause the application might never get the lock. */
    private void pauseIfMore() {
        if (firstId < mark().id()) {
            LockSupport.parkNanos(PAUSE_BETWEEN_PURGES.toNanos());
        }
    }

    private long readFirstId(Connection connection) {
        return Sql.query(connection, "SELECT min(id) FROM " + names.log(), row -> row.getLong(1))
                .get(0);
    }

    private Optional<Mark> last(Connection connection) {
        String sql = "SELECT id, nonce FROM " + names.log() + " ORDER BY id DESC LIMIT 1";
        return Sql.query(connection, sql, row -> new Mark(row.getLong(1), row.getLong(2), 0)).stream()
                .findFirst();
    }

    private boolean exists(Connection connection) {
        return !Sql.query(connection, "SELECT 1 FROM pragma_table_info(?) LIMIT 1", row -> true, names.log())
                .isEmpty();
    }
}
