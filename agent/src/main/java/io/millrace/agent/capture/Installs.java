package io.millrace.agent.capture;

import io.millrace.agent.source.Source;
import io.millrace.proto.shape.TableName;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Installs missing triggers beside capture, since a table that is busy can make that wait. */
final class Installs {
    private final Source source;
    private final Stops stops;
    private final Executor executor;
    private final Runnable whenIdle;
    private final Set<TableName> underWay = ConcurrentHashMap.newKeySet();

    Installs(Source source, Stops stops, Executor executor, Runnable whenIdle) {
        this.source = source;
        this.stops = stops;
        this.executor = executor;
        this.whenIdle = whenIdle;
    }

    void request(List<TableName> tables) {
        Set<TableName> waiting = stops.waiting();
        List<TableName> due = tables.stream()
                .filter(table -> !waiting.contains(table) && !underWay.contains(table))
                .toList();
        underWay.addAll(due);
        due.forEach(table -> executor.execute(() -> install(table)));
    }

    private void install(TableName table) {
        try {
            source.install(List.of(table));
        } catch (RuntimeException e) {
            stops.add(table, e);
        } finally {
            underWay.remove(table);
            if (underWay.isEmpty()) {
                whenIdle.run();
            }
        }
    }
}
