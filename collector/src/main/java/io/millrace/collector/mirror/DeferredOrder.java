package io.millrace.collector.mirror;

import io.millrace.proto.row.RowBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Orders the transactions of one deferrable key. There an insert can be logged before another transaction's delete of
 * the row that it replaces, though it must commit after it, so transactions are chained by their whole rows instead.
 */
final class DeferredOrder {
    private final Map<Long, NetEffect> transactions = new LinkedHashMap<>();
    private final NetEffect overall = new NetEffect();

    void add(Change change) {
        NetEffect effect = Objects.requireNonNullElseGet(transactions.remove(change.transaction()), NetEffect::new);
        effect.add(change);
        transactions.put(change.transaction(), effect);
        overall.add(change);
    }

    /**
     * Reports what has been added, and forgets it.
     *
     * @param mirrorIsExact whether the mirror can be asked if the key had a row
     */
    void report(Versions versions, boolean mirrorIsExact) {
        List<NetEffect> effects = transactions.values().stream()
                .filter(effect -> effect.before() != null || effect.after() != null)
                .toList();
        if (!effects.isEmpty()) {
            boolean endsAsItBegan = overall.before() == null && overall.after() == null;
            RowBuffer first = endsAsItBegan ? effects.get(0).before() : overall.before();
            // An insert and a delete of equal rows: a row that came and went, or one that replaced its twin.
            boolean inDoubt = endsAsItBegan && first == null;
            if (inDoubt && mirrorIsExact) {
                versions.doubt();
            }
            if (!inDoubt || mirrorIsExact) {
                chain(effects, first, versions);
            }
        }
        transactions.clear();
        overall.clear();
    }

    private static void chain(List<NetEffect> effects, @Nullable RowBuffer first, Versions versions) {
        RowBuffer current = first;
        List<NetEffect> waiting = new ArrayList<>();
        for (NetEffect effect : effects) {
            waiting.add(effect);
            for (int next = follower(waiting, current); next >= 0; next = follower(waiting, current)) {
                NetEffect ready = waiting.remove(next);
                ready.report(versions);
                current = ready.after();
            }
        }
        waiting.forEach(effect -> effect.report(versions));
    }

    /** The place of the first effect that starts from the current row, or -1. */
    private static int follower(List<NetEffect> waiting, @Nullable RowBuffer current) {
        for (int i = 0; i < waiting.size(); i++) {
            RowBuffer before = waiting.get(i).before();
            boolean follows = before == null ? current == null : (current != null && before.sameAs(current));
            if (follows) {
                return i;
            }
        }
        return -1;
    }
}
