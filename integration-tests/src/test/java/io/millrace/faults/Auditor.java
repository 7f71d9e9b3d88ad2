package io.millrace.faults;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Await;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A reader of the warehouse, who checks the books in one snapshot, again and again, whenever all its tables are current. */
final class Auditor implements AutoCloseable {
    /** @param tears what does not agree, or empty */
    record Reading(long transactions, String tears) {}

    private static final String BOOKS = Scripts.read(Auditor.class, "books.sql");
    private static final int TABLES_AND_MODELS = 6;
    private static final String WIDENED =
            "shop.pgbench_accounts, shop.pgbench_tellers, shop.pgbench_branches, shop.pgbench_branches__history, dw.dim_teller";

    /** The classes of failure of a server that is down, starting or being killed. */
    private static final List<String> AWAY = List.of("08", "57");

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<Reading> readings = new CopyOnWriteArrayList<>();
    private final TestDatabase warehouse;
    private final LongSupplier sourceProgress;
    private final Future<?> audit;
    private volatile long progressAtFirstReading;

    Auditor(TestDatabase warehouse, LongSupplier sourceProgress, Duration pause) {
        this.warehouse = warehouse;
        this.sourceProgress = sourceProgress;
        audit = thread.scheduleWithFixedDelay(this::visit, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    List<Reading> readings() {
        if (audit.isDone() && !audit.isCancelled()) {
            Futures.getUnchecked(audit);
        }
        return List.copyOf(readings);
    }

    /** The readings in which the books did not agree, or that went back in time. */
    List<Reading> torn() {
        List<Reading> all = readings();
        return IntStream.range(0, all.size())
                .filter(i -> !all.get(i).tears().isEmpty()
                        || (i > 0 && all.get(i).transactions() < all.get(i - 1).transactions()))
                .mapToObj(all::get)
                .toList();
    }

    /** How many different states of the source it has seen. */
    long states() {
        return readings().stream().mapToLong(Reading::transactions).distinct().count();
    }

    /** How far the source was, just after the warehouse was first seen whole. Versions were being recorded by then. */
    long progressAtFirstReading() {
        return progressAtFirstReading;
    }

    /** Waits until it has seen so many new states. */
    void awaitFlow(List<Victim> services, int more) throws InterruptedException {
        long seen = states();
        Await.until("changes to reach the warehouse", KillTest.PATIENCE, () -> {
            services.forEach(Victim::requireRunning);
            return states() >= seen + more;
        });
    }

    boolean hasSeenAllLoaded() {
        return !readings().isEmpty();
    }

    @Override
    public void close() {
        thread.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(thread);
    }

    private void visit() {
        try {
            Sql.run(() -> {
                try (Connection connection = warehouse.connect()) {
                    read(connection);
                }
            });
        } catch (DatabaseException e) {
            if (AWAY.stream().noneMatch(e.state()::startsWith) && !e.state().equals("40P01")) {
                throw e;
            }
        }
    }

    /** The locks come first, since a table that is rewritten after the snapshot would read as empty. */
    private void read(Connection connection) {
        if (!isLoaded(connection)) {
            return;
        }
        Sql.update(connection, "SET jit = off; SET max_parallel_workers_per_gather = 0");
        Sql.update(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        Sql.update(connection, "LOCK " + WIDENED + " IN ACCESS SHARE MODE");
        if (isLoaded(connection)) {
            Reading reading = Sql.query(connection, BOOKS, row -> new Reading(row.getLong(1), row.getString(2)))
                    .get(0);
            if (readings.isEmpty()) {
                progressAtFirstReading = sourceProgress.getAsLong();
            }
            readings.add(reading);
        }
    }

    private static boolean isLoaded(Connection connection) {
        return holds(connection, "to_regclass('millrace.freshness') IS NOT NULL")
                && holds(
                        connection,
                        "count(*) = " + TABLES_AND_MODELS
                                + " FROM millrace.freshness WHERE state = 'current' AND (table_schema = 'dw' OR table_name LIKE 'pgbench%')");
    }

    private static boolean holds(Connection connection, String condition) {
        return Sql.query(connection, "SELECT " + condition, row -> row.getBoolean(1))
                .get(0);
    }
}
