package io.millrace.agent.source.postgresql;

import io.millrace.proto.row.BigEndian;

/** Reads the cell of a {@code tid}: 32 bits of page, and 16 of the row within it. */
final class Place {
    /** No table has more. */
    static final long PAGES = 0xFFFF_FFFFL;

    static final int CELL_BYTES = 10;

    private Place() {}

    static long page(byte[] bytes, int value) {
        return Integer.toUnsignedLong(BigEndian.getInt(bytes, value));
    }

    static String literal(byte[] bytes, int value) {
        return "'(" + page(bytes, value) + "," + Short.toUnsignedInt(BigEndian.getShort(bytes, value + 4)) + ")'";
    }
}
