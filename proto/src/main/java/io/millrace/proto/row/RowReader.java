package io.millrace.proto.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.UUID;

/** A reusable cursor over the cells of a row. */
public final class RowReader {
    private byte[] bytes = new byte[0];
    private int end;
    private int header;
    private int offset;
    private int length;

    /** Places the cursor before the row's first cell. */
    public RowReader reset(byte[] row, int rowOffset, int rowLength) {
        bytes = row;
        offset = rowOffset;
        length = 0;
        end = rowOffset + rowLength;
        return this;
    }

    public RowReader reset(RowBuffer row) {
        return reset(row.array(), 0, row.size());
    }

    /** How many cells a row has, or -1 if any is a misfit or they do not fill it exactly. */
    public static int plainCells(byte[] row, int offset, int length) {
        int count = 0;
        int left = length;
        for (; left >= 4; count++) {
            int header = BigEndian.getInt(row, offset + length - left);
            if (header < -1 || header > left - 4) {
                return -1;
            }
            left -= header < 0 ? 4 : 4 + header;
        }
        return left == 0 ? count : -1;
    }

    /** Moves to the next cell, or returns false after the last. */
    public boolean next() {
        int at = offset + length;
        if (at >= end) {
            return false;
        }
        header = end - at < 4 ? Integer.MAX_VALUE : BigEndian.getInt(bytes, at);
        offset = at + 4;
        length = header >= 0 ? header : Math.max(0, -2 - header);
        if (length > end - offset) {
            throw new IllegalArgumentException("Invalid row: a cell runs past its end");
        }
        return true;
    }

    /** Whether the cell is neither NULL nor a misfit. */
    public boolean hasValue() {
        return header >= 0;
    }

    public boolean isNull() {
        return header == -1;
    }

    public boolean isMisfit() {
        return header < -1;
    }

    public byte[] array() {
        return bytes;
    }

    /** Where the cell's value starts in {@link #array}. */
    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public boolean asBoolean() {
        return bytes[offset] != 0;
    }

    public short asShort() {
        return BigEndian.getShort(bytes, offset);
    }

    public int asInt() {
        return BigEndian.getInt(bytes, offset);
    }

    public long asLong() {
        return BigEndian.getLong(bytes, offset);
    }

    public float asFloat() {
        return Float.intBitsToFloat(asInt());
    }

    public double asDouble() {
        return Double.longBitsToDouble(asLong());
    }

    public UUID asUuid() {
        return new UUID(asLong(), BigEndian.getLong(bytes, offset + 8));
    }

    /** The text of a text cell or of a misfit. */
    public String asText() {
        return new String(bytes, offset, length, UTF_8);
    }

    public byte[] asBytes() {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }
}
