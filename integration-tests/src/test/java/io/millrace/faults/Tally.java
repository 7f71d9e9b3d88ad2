package io.millrace.faults;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.List;

/** How a copy differs from its original, both taken as bags of rows. */
record Tally(long lost, long duplicated, long unexpected) {
    static final Tally EXACT = new Tally(0, 0, 0);

    static Tally of(List<String> original, List<String> copy) {
        Multiset<String> expected = HashMultiset.create(original);
        Multiset<String> found = HashMultiset.create(copy);
        Multiset<String> surplus = Multisets.difference(found, expected);
        long duplicated = surplus.stream().filter(expected::contains).count();
        return new Tally(Multisets.difference(expected, found).size(), duplicated, surplus.size() - duplicated);
    }
}
