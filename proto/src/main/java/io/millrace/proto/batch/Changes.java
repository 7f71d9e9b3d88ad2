package io.millrace.proto.batch;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;

/**
 * The entries of a payload of changes, and a reusable cursor over them. An entry is its op (8 bits), table (32),
 * transaction, ordinal and time (64 each), number of copies and row length (32 each), then the row.
 */
public final class Changes {
    /** The table of an entry that has no row, and gives only its transaction's time. */
    public static final int NO_TABLE = 0;

    /** The time of a transaction that does not count. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final int HEADER = 37;

    private final byte[] payload;
    private final int end;
    private int at;
    private int next;

    public Changes(RowBuffer payload) {
        this.payload = payload.array();
        this.end = payload.size();
    }

    /** Appends an entry for one copy of a row. */
    public static void write(
            RowBuffer payload,
            Op op,
            int table,
            long transaction,
            long ordinal,
            long time,
            byte[] row,
            int offset,
            int length) {
        int at = payload.reserve(HEADER + length);
        byte[] bytes = payload.array();
        bytes[at] = (byte) op.code();
        BigEndian.setInt(bytes, at + 1, table);
        BigEndian.setLong(bytes, at + 5, transaction);
        BigEndian.setLong(bytes, at + 13, ordinal);
        BigEndian.setLong(bytes, at + 21, time);
        BigEndian.setInt(bytes, at + 29, 1);
        BigEndian.setInt(bytes, at + 33, length);
        System.arraycopy(row, offset, bytes, at + HEADER, length);
    }

    public boolean next() {
        if (next >= end) {
            return false;
        }
        at = next;
        if (end - at < HEADER || rowLength() < 0 || rowLength() > end - rowOffset()) {
            throw new Sealed.DamagedException("Invalid batch: a change runs past its end", null);
        }
        if (copies() != 1) {
            throw new Sealed.DamagedException("Invalid batch: a change stands for " + copies() + " rows", null);
        }
        next = rowOffset() + rowLength();
        return true;
    }

    /** Appends the entry as it is. */
    public void copyTo(RowBuffer other) {
        other.put(payload, at, next - at);
    }

    public Op op() {
        return Op.of(payload[at]);
    }

    public int table() {
        return BigEndian.getInt(payload, at + 1);
    }

    /** Tells the transactions of one epoch apart. It says nothing of their order. */
    public long transaction() {
        return BigEndian.getLong(payload, at + 5);
    }

    /** Orders the changes to one key within a cut. */
    public long ordinal() {
        return BigEndian.getLong(payload, at + 13);
    }

    public long time() {
        return BigEndian.getLong(payload, at + 21);
    }

    /** How many equal rows of a bag the entry stands for. No source counts them yet. */
    public int copies() {
        return BigEndian.getInt(payload, at + 29);
    }

    public byte[] array() {
        return payload;
    }

    public int rowOffset() {
        return at + HEADER;
    }

    public int rowLength() {
        return BigEndian.getInt(payload, at + 33);
    }
}
