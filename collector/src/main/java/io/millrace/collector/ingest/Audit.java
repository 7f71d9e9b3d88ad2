package io.millrace.collector.ingest;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Writes {@code millrace.loads} and {@code millrace.load_tables}, and prunes them. */
final class Audit {
    /** A busy source makes a million loads a day. */
    private static final Duration KEPT = Duration.ofDays(3);

    private static final Duration PRUNE_EVERY = Duration.ofMinutes(10);
    private static final AtomicLong LAST_ID = new AtomicLong();

    private final Work work;
    private final String source;
    private long prunedAt;

    Audit(Work work, String source) {
        this.work = work;
        this.source = source;
    }

    /** A load's id is its start in microseconds, or the next that is free. */
    void record(long startedAt, long firstBatch, Progress after, Map<Table, Counts> counts) {
        Map<Table, Counts> written = new HashMap<>(counts);
        written.entrySet()
                .removeIf(table ->
                        table.getValue().isZero() || table.getKey().schema().equals(Bookkeeping.SCHEMA));
        if (written.isEmpty()) {
            return;
        }
        long id = LAST_ID.updateAndGet(last -> Math.max(last + 1, startedAt));
        Dialect dialect = work.dialect();
        work.run("INSERT INTO " + work.name(Bookkeeping.LOAD_TABLES) + " VALUES "
                + written.entrySet().stream()
                        .map(table -> "(%s, %s, %s, %s, %s, %s)"
                                .formatted(
                                        id,
                                        dialect.text(table.getKey().schema()),
                                        dialect.text(table.getKey().name()),
                                        table.getValue().inserted,
                                        table.getValue().updated,
                                        table.getValue().deleted))
                        .collect(joining(", ")));
        Bookkeeping.insert(
                work,
                Bookkeeping.LOADS,
                id,
                source,
                Bookkeeping.time(startedAt),
                Bookkeeping.time(Micros.now()),
                Bookkeeping.time(after.sourceTime()),
                firstBatch,
                after.applied());
        if (startedAt - prunedAt > TimeUnit.MICROSECONDS.convert(PRUNE_EVERY)) {
            prunedAt = startedAt;
            prune(startedAt - TimeUnit.MICROSECONDS.convert(KEPT));
        }
    }

    /** Each source prunes its own rows, so that two loads never want the same one. */
    private void prune(long beforeId) {
        String old = "FROM %s WHERE load_id < %s AND source = %s"
                .formatted(
                        work.name(Bookkeeping.LOADS), beforeId, work.dialect().text(source));
        work.run("DELETE FROM %s WHERE load_id IN (SELECT load_id %s)"
                .formatted(work.name(Bookkeeping.LOAD_TABLES), old));
        work.run("DELETE " + old);
    }
}
