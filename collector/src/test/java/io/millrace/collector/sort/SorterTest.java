package io.millrace.collector.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SorterTest {
    private record Entry(int table, String group, long rank) {}

    @Property(tries = 60, seed = "1")
    void eachGroupComesOnceWithItsEntriesInRankWhetherOrNotItSpills(
            @ForAll long seed, @ForAll @IntRange(min = 500, max = 60_000) int memory) throws IOException {
        Random random = new Random(seed);
        Path folder = Files.createTempDirectory("sorter");
        Map<String, List<Long>> expected = new HashMap<>();
        Map<String, List<Long>> found = new HashMap<>();
        try (Sorter sorter = new Sorter(new Sorter.Space(folder, memory))) {
            for (int i = random.nextInt(600); i > 0; i--) {
                // Groups that are empty, short, alike in their first eight bytes, and beyond ASCII.
                String group =
                        List.of("", "a", "common prefix ", "é").get(random.nextInt(4)) + "x".repeat(random.nextInt(4));
                Entry entry = new Entry(random.nextInt(3), group, random.nextLong(Long.MAX_VALUE));
                RowBuffer bytes = new RowBuffer().textCell(group);
                int groupLength = bytes.size();
                sorter.add(entry.table(), bytes.putInt(0).putLong(entry.rank()).textCell(group), groupLength);
                expected.computeIfAbsent(entry.table() + group, name -> new ArrayList<>())
                        .add(entry.rank());
            }
            RowBuffer group = new RowBuffer();
            List<Long> ranks = new ArrayList<>();
            int table = -1;
            for (Entries entries = sorter.sorted(); entries.next(); table = entries.table()) {
                if (!entries.continues(group) || entries.table() != table) {
                    int rest = entries.rankOffset() + Sorter.RANK_BYTES;
                    RowReader text = new RowReader().reset(entries.array(), rest, entries.end() - rest);
                    text.next();
                    ranks = new ArrayList<>();
                    assertThat(found.put(entries.table() + text.asText(), ranks))
                            .isNull();
                }
                ranks.add(BigEndian.getLong(entries.array(), entries.rankOffset() + 4));
            }
        }
        expected.values().forEach(Collections::sort);
        assertThat(found).isEqualTo(expected);
        assertThat(folder).isEmptyDirectory();
        Files.delete(folder);
    }
}
