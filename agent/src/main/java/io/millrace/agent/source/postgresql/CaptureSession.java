package io.millrace.agent.source.postgresql;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.collect.ImmutableRangeSet;
import io.millrace.agent.source.Step;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The connection that captures. It holds an advisory lock for as long as it lives, which keeps out a second agent, and
 * makes the next one wait until a dead agent's last commit has landed or failed.
 */
final class CaptureSession implements AutoCloseable {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(10);
    private static final Set<String> MISSING_OR_BUSY = Set.of("42P01", "3F000", Patience.LOCK_NOT_AVAILABLE);

    private final Pool pool;
    private final SqlText sql;
    private final LogVacuum vacuum;
    private final Connection connection;
    private final Server server;
    private final Catalog catalog;
    private final Overflow overflow;

    /** Of the tables being read, so that each range need not start slowly. */
    private final Map<TableName, Pace> paces = new HashMap<>();

    private @Nullable ChangeLog log;

    CaptureSession(Pool pool, SqlText sql, LogVacuum vacuum) {
        this.pool = pool;
        this.sql = sql;
        this.vacuum = vacuum;
        this.connection = pool.borrow();
        try {
            server = Server.of(connection, sql);
            server.requirePrimary();
            excludeOtherAgents();
        } catch (RuntimeException e) {
            pool.discard(connection);
            throw e;
        }
        catalog = new Catalog(connection, sql, server);
        overflow = new Overflow(connection, sql);
    }

    boolean resume(byte[] mark) {
        log = find().filter(found -> Arrays.equals(found.position().mark(), mark))
                .orElse(null);
        return log != null;
    }

    byte[] restart() {
        Optional<ChangeLog> found = find();
        found.ifPresent(kept -> kept.advance(kept.position().renewed(), ImmutableRangeSet.of()));
        log = found.orElseGet(() -> ChangeLog.reset(connection, sql, server, vacuum));
        return log.position().mark();
    }

    Optional<ChangeLog> log() {
        return Optional.ofNullable(log);
    }

    Step open(ChangeLog changes, List<TableName> captured, Set<TableName> toRead) {
        changes.purgeSweep();
        paces.keySet().retainAll(toRead);
        overflow.settle();
        Set<TableName> locked = Patience.retry(connection, LOCK_PATIENCE, "read " + sql.log(), () -> lock(toRead));
        ChangeLog.Opening opening = changes.open();
        long leftOut = overflow.check();
        if (overflow.lapse().isPresent()) {
            vacuum.shrink();
        }
        return new PostgresStep(
                connection,
                server,
                changes,
                new PostgresStep.View(opening, catalog.read(captured), locked, leftOut, overflow.lapse()),
                paces);
    }

    @Override
    public void close() {
        pool.discard(connection);
    }

    /**
     * Begins the step's transaction, and returns the tables that it could lock. A truncation or rewrite hides rows from older
     * snapshots, so the locks come first, and none of these statements takes a snapshot. NOWAIT keeps the agent out of
     * deadlocks with migrations.
     */
    private Set<TableName> lock(Set<TableName> toRead) {
        Sql.update(
                connection,
                SqlText.TAG + "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; LOCK " + sql.log()
                        + " IN ACCESS SHARE MODE");
        Set<TableName> locked = new HashSet<>();
        for (TableName table : toRead) {
            String name = SqlText.qualified(table.schema(), table.name());
            try {
                Sql.update(
                        connection,
                        SqlText.TAG + "SAVEPOINT s; LOCK " + name + " IN ACCESS SHARE MODE NOWAIT; RELEASE s");
                locked.add(table);
            } catch (DatabaseException e) {
                if (e.state().equals(Rights.DENIED)) {
                    throw Rights.unreadable(connection, server, table, e);
                }
                if (!MISSING_OR_BUSY.contains(e.state())) {
                    throw e;
                }
                Sql.update(connection, SqlText.TAG + "ROLLBACK TO s; RELEASE s");
            }
        }
        return locked;
    }

    private Optional<ChangeLog> find() {
        Installation installation = Installation.read(connection, sql);
        Sql.run(connection::rollback);
        if (!installation.hasTables()) {
            return Optional.empty();
        }
        installation.requireUsable(sql, server);
        return ChangeLog.find(connection, sql, server, vacuum);
    }

    private void excludeOtherAgents() {
        long key = Hashing.xxh3_64().hashCharsToLong(sql.schema());
        try {
            Sql.query(connection, SqlText.TAG + "SELECT pg_advisory_lock(?)", row -> true, key);
            Sql.run(connection::commit);
        } catch (DatabaseException e) {
            if (!e.state().equals(Patience.LOCK_NOT_AVAILABLE)) {
                throw e;
            }
            throw UserException.passing(
                    "Cannot capture from database " + server.database() + ": another agent of this name is capturing.",
                    "Stop it, or give this agent another name. Its sessions are called " + sql.schema()
                            + " in pg_stat_activity.",
                    e);
        }
    }
}
