package io.millrace.collector.sort;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.longs.LongComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Entries packed into pages, and sorted through arrays of their prefixes and addresses. */
final class MemoryRun extends Entries {
    private static final int FIRST_PAGE_BYTES = 16 << 10;
    private static final int PAGE_BYTES = 4 << 20;
    private static final int INDEX_BYTES = 32;

    private record Index(LongArrayList prefixes, LongArrayList addresses) {}

    private final List<byte[]> pages = new ArrayList<>();
    private final TreeMap<Integer, Index> indexes = new TreeMap<>();
    private byte[] page = new byte[0];
    private int used;
    private long size;
    private @Nullable Index index;
    private int place;

    long size() {
        return size;
    }

    void add(int entryTable, RowBuffer entry, int groupLength) {
        int length = HEADER + entry.size();
        if (length > page.length - used) {
            page = new byte[Math.max(length, (int) Math.min(PAGE_BYTES, Math.max(FIRST_PAGE_BYTES, size)))];
            pages.add(page);
            used = 0;
        }
        BigEndian.setInt(page, used, entry.size());
        BigEndian.setInt(page, used + 4, groupLength);
        System.arraycopy(entry.array(), 0, page, used + HEADER, entry.size());
        if (index == null || entryTable != table) {
            index = indexes.computeIfAbsent(entryTable, unused -> new Index(new LongArrayList(), new LongArrayList()));
            table = entryTable;
        }
        index.prefixes().add(prefix(page, used));
        index.addresses().add((long) (pages.size() - 1) << 32 | used);
        used += length;
        size += length + INDEX_BYTES;
    }

    /** Ends adding, and places the cursor before the first entry. */
    MemoryRun sorted() {
        index = null;
        return this;
    }

    @Override
    public boolean next() {
        if (index == null || ++place >= index.addresses().size()) {
            Map.Entry<Integer, Index> next = indexes.pollFirstEntry();
            if (next == null) {
                return false;
            }
            table = next.getKey();
            index = next.getValue();
            place = 0;
            sort(
                    index.prefixes().elements(),
                    index.addresses().elements(),
                    index.addresses().size());
        }
        long address = index.addresses().getLong(place);
        bytes = page(address);
        at = (int) address;
        return true;
    }

    private void sort(long[] prefixes, long[] addresses, int count) {
        LongArrays.radixSort(prefixes, addresses, 0, count);
        LongComparator whole = (left, right) -> compare(page(left), (int) left, page(right), (int) right);
        int start = 0;
        for (int end = 1; end <= count; end++) {
            if (end == count || prefixes[end] != prefixes[start]) {
                if (end - start > 1) {
                    LongArrays.quickSort(addresses, start, end, whole);
                }
                start = end;
            }
        }
    }

    private byte[] page(long address) {
        return pages.get((int) (address >>> 32));
    }
}
