package io.millrace.agent.capture;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ticker;
import io.millrace.proto.Trouble;
import io.millrace.proto.shape.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tables that cannot be installed or read, each with when to try it again. Thread-safe. */
final class Stops {
    /** A try costs the source a range, so a table waits longer than a connection would: up to a minute. */
    private static final int SLOWER = 12;

    private static final class Stop {
        final Trouble trouble;
        long retryNanos;

        Stop(TableName table) {
            trouble = new Trouble("capture of " + table);
        }
    }

    private final Map<TableName, Stop> stops = new HashMap<>();
    private final Ticker clock;

    Stops(Ticker clock) {
        this.clock = clock;
    }

    synchronized void add(TableName table, RuntimeException failure) {
        Stop stop = stops.computeIfAbsent(table, Stop::new);
        stop.retryNanos = clock.read() + SLOWER * stop.trouble.report(failure).toNanos();
    }

    synchronized void clear(TableName table) {
        Stop stop = stops.remove(table);
        if (stop != null) {
            stop.trouble.clear();
        }
    }

    synchronized void keepOnly(List<TableName> captured) {
        stops.keySet().retainAll(captured);
    }

    /** Lets every table be tried again now. */
    synchronized void hurry() {
        stops.values().forEach(stop -> stop.retryNanos = clock.read());
    }

    /** Those that are not to be tried yet. */
    synchronized Set<TableName> waiting() {
        long now = clock.read();
        return stops.entrySet().stream()
                .filter(stop -> stop.getValue().retryNanos - now > 0)
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /** The cause and the fix, or empty. */
    synchronized String problem(TableName table) {
        Stop stop = stops.get(table);
        return stop == null ? "" : stop.trouble.description();
    }
}
