package io.millrace.faults;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A reader of the warehouse, who checks the books in one snapshot, again and again, whenever no table is loading. */
final class Auditor implements AutoCloseable {
    /** @param tears what does not agree, or empty */
    record Reading(long transactions, String tears) {}

    private static final String BOOKS = Scripts.read(Auditor.class, "books.sql");
    private static final int TABLES = 4;
    private static final int MODELS = 2;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<Reading> readings = new CopyOnWriteArrayList<>();
    private final Connection connection;
    private final LongSupplier sourceProgress;
    private final Future<?> audit;
    private volatile long progressAtFirstReading;

    Auditor(TestDatabase warehouse, LongSupplier sourceProgress) {
        this.sourceProgress = sourceProgress;
        connection = warehouse.connect();
        Sql.update(connection, "SET jit = off; SET max_parallel_workers_per_gather = 0");
        audit = thread.scheduleWithFixedDelay(this::read, 0, 100, TimeUnit.MILLISECONDS);
    }

    List<Reading> readings() {
        if (audit.isDone() && !audit.isCancelled()) {
            Futures.getUnchecked(audit);
        }
        return List.copyOf(readings);
    }

    /** How many different states of the source it has seen. */
    long states() {
        return readings().stream().mapToLong(Reading::transactions).distinct().count();
    }

    /** How far the source was, just after the warehouse was first seen whole. Versions were being recorded by then. */
    long progressAtFirstReading() {
        return progressAtFirstReading;
    }

    boolean hasSeenAllLoaded() {
        return !readings().isEmpty();
    }

    @Override
    public void close() {
        thread.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(thread);
        Sql.run(connection::close);
    }

    private void read() {
        Sql.update(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        if (isLoaded()) {
            Reading reading = Sql.query(connection, BOOKS, row -> new Reading(row.getLong(1), row.getString(2)))
                    .get(0);
            if (readings.isEmpty()) {
                progressAtFirstReading = sourceProgress.getAsLong();
            }
            readings.add(reading);
        }
        Sql.update(connection, "COMMIT");
    }

    /** A model is first built just after its table has loaded. */
    private boolean isLoaded() {
        return holds("to_regclass('millrace.mirrors') IS NOT NULL")
                && holds("count(*) = " + TABLES + " FROM millrace.mirrors WHERE state = 'CURRENT'")
                && holds("count(DISTINCT table_name) = " + MODELS + " FROM millrace.events WHERE kind = 'built'");
    }

    private boolean holds(String condition) {
        return Sql.query(connection, "SELECT " + condition, row -> row.getBoolean(1))
                .get(0);
    }
}
