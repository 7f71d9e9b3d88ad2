package io.millrace.collector.sort;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Several sorted runs as one. */
final class MergedRuns extends Entries {
    private final PriorityQueue<Entries> runs = new PriorityQueue<>(Comparator.<Entries>comparingInt(run -> run.table)
            .thenComparingLong(run -> prefix(run.bytes, run.at))
            .thenComparing((left, right) -> compare(left.bytes, left.at, right.bytes, right.at)));
    private @Nullable Entries current;

    MergedRuns(List<Entries> sorted) {
        sorted.stream().filter(Entries::next).forEach(runs::add);
    }

    @Override
    public boolean next() {
        if (current != null && current.next()) {
            runs.add(current);
        }
        current = runs.poll();
        if (current == null) {
            return false;
        }
        table = current.table;
        bytes = current.bytes;
        at = current.at;
        return true;
    }
}
