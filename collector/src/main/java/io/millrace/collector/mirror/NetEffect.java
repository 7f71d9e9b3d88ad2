package io.millrace.collector.mirror;

import io.millrace.proto.row.RowBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction did to one key: new rows count +1 and old rows -1, and equal rows cancel. That is right in
 * whatever order triggers fired. Rows that cancel take no room, so a row may be updated any number of times.
 */
final class NetEffect {
    private static final class Tally {
        final RowBuffer row = new RowBuffer(256);
        int count;
    }

    /** The first {@link #size} are in use. */
    private final List<Tally> tallies = new ArrayList<>();

    private int size;
    private long time;

    void clear() {
        size = 0;
    }

    void add(Change change) {
        time = change.time();
        for (int i = size - 1; i >= 0; i--) {
            Tally tally = tallies.get(i);
            if (change.hasRow(tally.row)) {
                tally.count += change.effect();
                if (tally.count == 0) {
                    Collections.swap(tallies, i, --size);
                }
                return;
            }
        }
        if (size == tallies.size()) {
            tallies.add(new Tally());
        }
        Tally tally = tallies.get(size++);
        change.copyRowTo(tally.row);
        tally.count = change.effect();
    }

    /** The row that the transaction found, if it changed or deleted one. */
    @Nullable
    RowBuffer before() {
        return find(-1);
    }

    /** The row that it left, if it changed or inserted one. */
    @Nullable
    RowBuffer after() {
        return find(1);
    }

    /** Tells {@code versions} of the effect, if there is one. */
    void report(Versions versions) {
        RowBuffer before = before();
        RowBuffer after = after();
        if (after != null) {
            versions.add(before == null ? Versions.Turn.INSERT : Versions.Turn.UPDATE, after, time);
        } else if (before != null) {
            versions.add(Versions.Turn.DELETE, before, time);
        }
    }

    private @Nullable RowBuffer find(int sign) {
        for (int i = size - 1; i >= 0; i--) {
            if (Integer.signum(tallies.get(i).count) == sign) {
                return tallies.get(i).row;
            }
        }
        return null;
    }
}
