package io.millrace.collector.model;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The models whose expressions have lately failed on a value. They are tried on each candidate before they are run,
 * which costs too much to do always.
 */
final class Screening {
    /** What is tried alone. */
    enum Depth {
        ROWS,
        /** A summary's groups too. */
        GROUPS
    }

    private record Entry(Depth depth, long sinceNanos) {}

    private final Map<String, Entry> models = new HashMap<>();

    /** Screens a model more closely, or returns false if it cannot be. */
    boolean deepen(String model) {
        if (reaches(model, Depth.GROUPS)) {
            return false;
        }
        models.put(model, new Entry(models.containsKey(model) ? Depth.GROUPS : Depth.ROWS, System.nanoTime()));
        return true;
    }

    boolean reaches(String model, Depth depth) {
        Entry entry = models.get(model);
        return entry != null && entry.depth().compareTo(depth) >= 0;
    }

    void expire(Duration age) {
        models.values().removeIf(entry -> System.nanoTime() - entry.sinceNanos() > age.toNanos());
    }
}
