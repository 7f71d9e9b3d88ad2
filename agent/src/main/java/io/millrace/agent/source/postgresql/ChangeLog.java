package io.millrace.agent.source.postgresql;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The log and its position, on the connection that holds the agent's lock. Except during a step, that connection is in
 * no transaction between calls.
 */
final class ChangeLog {
    /** Settled changes are only filtered out until then, so that a purge serves many steps. */
    private static final long PURGE_DELAY_NANOS = Duration.ofSeconds(1).toNanos();

    /** A log of more pages than this is read once for each step, and not also to see if a step is due. */
    private static final long SMALL_PAGES = 2048;

    /**
     * What a step starts from.
     *
     * @param time when its transaction began, which is before its snapshot
     */
    record Opening(long time, LogScan scan) {}

    private final Connection connection;
    private final String log;
    private final Server server;
    private final PositionTable positions;
    private final LogVacuum vacuum;
    private Position position;
    private boolean sweepOwed = true;
    private long owedSince = System.nanoTime();
    private String quietSnapshot = "";

    /** Where settled changes may be left to purge. */
    private final RangeSet<Long> unpurgedPages = TreeRangeSet.create(List.of(Range.closedOpen(0L, Place.PAGES)));

    private @Nullable LogScan lastScan;

    private ChangeLog(Connection connection, SqlText sql, Server server, LogVacuum vacuum, Position position) {
        this.connection = connection;
        this.log = sql.log();
        this.server = server;
        this.positions = new PositionTable(connection, sql);
        this.vacuum = vacuum;
        this.position = position;
    }

    /** The log at its stored position, unless that was stored for another database or log. */
    static Optional<ChangeLog> find(Connection connection, SqlText sql, Server server, LogVacuum vacuum) {
        String origin = origin(connection, sql, server);
        PositionTable positions = new PositionTable(connection, sql);
        Optional<Position> stored = positions.read();
        positions.storeMaxBacklog();
        Sql.run(connection::commit);
        return stored.filter(position -> position.origin().equals(origin))
                .map(position -> new ChangeLog(connection, sql, server, vacuum, position));
    }

    /** Starts afresh. Whatever is in the log goes, as its transaction ids may be another server's. */
    static ChangeLog reset(Connection connection, SqlText sql, Server server, LogVacuum vacuum) {
        // The one statement whose work has no bound.
        int timeout = Sql.call(connection::getNetworkTimeout);
        Sql.run(() -> connection.setNetworkTimeout(Runnable::run, 0));
        vacuum.purged(Sql.update(connection, SqlText.TAG + "DELETE FROM " + sql.log()));
        Sql.run(() -> connection.setNetworkTimeout(Runnable::run, timeout));
        Position position = new Position(UUID.randomUUID(), origin(connection, sql, server), Position.NOTHING, null);
        new PositionTable(connection, sql).reset(position);
        Sql.run(connection::commit);
        return new ChangeLog(connection, sql, server, vacuum, position);
    }

    Position position() {
        return position;
    }

    /** While the snapshot stays the same no transaction has ended, so an idle server's log is not even read. */
    boolean hasChanges() {
        if (sweepOwed && position.sweep() != null) {
            return true;
        }
        if (lastScan != null && lastScan.callsForRest()) {
            return false;
        }
        boolean small = lastScan == null || lastScan.pages() <= SMALL_PAGES;
        record Poll(String snapshot, boolean found) {}
        String query = SqlText.TAG + """
                SELECT snapshot, CASE WHEN snapshot = ? THEN false WHEN NOT ? THEN true ELSE EXISTS (
                    SELECT FROM %s WHERE NOT pg_visible_in_snapshot(transaction_id, (SELECT ?::pg_snapshot))) END
                FROM (SELECT pg_current_snapshot()::text) AS now (snapshot)""".formatted(log);
        Poll poll = Sql.call(() -> {
            connection.setAutoCommit(true);
            try {
                return Sql.query(
                                connection,
                                query,
                                row -> new Poll(row.getString(1), row.getBoolean(2)),
                                quietSnapshot,
                                small,
                                position.settled())
                        .get(0);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(false);
                }
            }
        });
        quietSnapshot = poll.found() && small ? "" : poll.snapshot();
        return poll.found();
    }

    /** Takes the transaction's snapshot. The log must be locked, and {@link #purgeSweep} done. */
    Opening open() {
        String query = SqlText.TAG + """
                SELECT (extract(epoch FROM now()) * 1000000)::int8, pg_current_snapshot()::text,
                    pg_relation_size(log) / current_setting('block_size')::int8, pg_relation_filenode(log)
                FROM CAST(? AS regclass) AS log""";
        return Sql.query(
                        connection,
                        query,
                        row -> {
                            if (!position.origin().equals(origin(server, row.getLong(4)))) {
                                throw displaced();
                            }
                            LogScan scan = new LogScan(connection, log, position, row.getString(2), row.getLong(3));
                            lastScan = scan;
                            return new Opening(row.getLong(1), scan);
                        },
                        log)
                .get(0);
    }

    /** Stores the position, and commits. {@code pages} are those in which the step found changes. */
    void advance(Position next, RangeSet<Long> pages) {
        boolean consumed = !pages.isEmpty();
        if (!positions.advance(position, next)) {
            throw displaced();
        }
        Sql.run(connection::commit);
        position = next;
        if (consumed && next.sweep() != null) {
            sweepOwed = true;
        } else if (consumed) {
            if (unpurgedPages.isEmpty()) {
                owedSince = System.nanoTime();
            }
            unpurgedPages.addAll(pages);
        }
    }

    /** The position holds only one sweep, so its changes must be gone before the next step. */
    void purgeSweep() {
        Position.Sweep sweep = position.sweep();
        if (sweepOwed && sweep != null) {
            delete(sweep.conditions());
        }
        sweepOwed = false;
    }

    void purge(boolean leaving) {
        purgeSweep();
        if (!unpurgedPages.isEmpty() && (leaving || System.nanoTime() - owedSince >= PURGE_DELAY_NANOS)) {
            delete(unpurgedPages.asRanges().stream()
                    .map(run -> SqlText.pages(run.lowerEndpoint(), run.upperEndpoint()) + " AND "
                            + Position.visibleIn(position.settled()))
                    .toList());
            unpurgedPages.clear();
        }
        if (!leaving) {
            vacuum.startIfDue();
        }
    }

    /**
     * Need not wait for the disk: it can be repeated, and the commit that forgets it comes later in the WAL. Deleting
     * nothing writes nothing. After a rewrite of the log, pages mean other rows, but then all is reloaded.
     */
    private void delete(List<String> conditions) {
        Sql.update(connection, SqlText.TAG + "SET LOCAL synchronous_commit = off");
        for (String condition : conditions) {
            vacuum.purged(Sql.update(connection, SqlText.TAG + "DELETE FROM " + log + " WHERE " + condition));
        }
        Sql.run(connection::commit);
    }

    private UserException displaced() {
        return UserException.passing(
                "Cannot go on reading " + log + ": it was truncated, rewritten or reinstalled.",
                "Run the agent again, and it reloads its tables.",
                null);
    }

    private static String origin(Connection connection, SqlText sql, Server server) {
        String query = SqlText.TAG + "SELECT pg_relation_filenode(?::regclass)";
        return origin(
                server,
                Sql.query(connection, query, row -> row.getLong(1), sql.log()).get(0));
    }

    private static String origin(Server server, long logFile) {
        return server.identity() + "/" + logFile;
    }
}
