package io.millrace.faults;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.List;

/** How a copy differs from its original, both taken as bags of rows. */
record Tally(long lost, long duplicated, long unexpected) {
    static final Tally EXACT = new Tally(0, 0, 0);

    Tally plus(Tally other) {
        return new Tally(lost + other.lost, duplicated + other.duplicated, unexpected + other.unexpected);
    }

    static Tally of(List<String> original, List<String> copy) {
        Multiset<String> expected = HashMultiset.create(original);
        Multiset<String> found = HashMultiset.create(copy);
        Multiset<String> surplus = Multisets.difference(found, expected);
        long duplicated = surplus.stream().filter(expected::contains).count();
        return new Tally(Multisets.difference(expected, found).size(), duplicated, surplus.size() - duplicated);
    }
}
