package io.millrace.collector.sort;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import java.util.Arrays;

/**
 * A cursor over sorted entries. An entry is a group (whole cells), a rank of {@link Sorter#RANK_BYTES} that orders it
 * within the group, and any further bytes. What it returns is valid until {@link #next}.
 */
public abstract class Entries {
    /** Before each stored entry: its length and its group's. */
    static final int HEADER = 8;

    int table;
    byte[] bytes = new byte[0];

    /** Where the entry's header is. */
    int at;

    public abstract boolean next();

    public final int table() {
        return table;
    }

    public final byte[] array() {
        return bytes;
    }

    /** Where the rank starts. */
    public final int rankOffset() {
        return at + HEADER + groupLength(bytes, at);
    }

    public final int end() {
        return at + HEADER + BigEndian.getInt(bytes, at);
    }

    /** Whether this entry's group is the one in {@code group}, which is made so if not. */
    public final boolean continues(RowBuffer group) {
        if (Arrays.equals(bytes, at + HEADER, rankOffset(), group.array(), 0, group.size())) {
            return true;
        }
        group.clear().put(bytes, at + HEADER, groupLength(bytes, at));
        return false;
    }

    static int groupLength(byte[] bytes, int at) {
        return BigEndian.getInt(bytes, at + 4);
    }

    /** The first eight bytes of the group's first value: enough to order most keys, and integers in their own order. */
    static long prefix(byte[] bytes, int at) {
        int available = Math.min(8, groupLength(bytes, at) - 4);
        int start = at + HEADER + 4;
        if (available == 8) {
            return BigEndian.getLong(bytes, start);
        }
        long prefix = 0;
        for (int i = 0; i < available; i++) {
            prefix |= (bytes[start + i] & 0xFFL) << (56 - 8 * i);
        }
        return prefix;
    }

    /** Orders entries of one table and one prefix. */
    static int compare(byte[] left, int leftAt, byte[] right, int rightAt) {
        int leftEnd = leftAt + HEADER + groupLength(left, leftAt) + Sorter.RANK_BYTES;
        int rightEnd = rightAt + HEADER + groupLength(right, rightAt) + Sorter.RANK_BYTES;
        return Arrays.compareUnsigned(left, leftAt + HEADER, leftEnd, right, rightAt + HEADER, rightEnd);
    }
}
