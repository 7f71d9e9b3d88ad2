package io.millrace.proto.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.proto.Micros;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.UUID;

/** A reusable, growing array of bytes. {@code put} methods add bare bytes; the others add whole cells. */
public final class RowBuffer {
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;

    private final int usualCapacity;
    private byte[] bytes;
    private int size;

    public RowBuffer() {
        this(1024);
    }

    public RowBuffer(int usualCapacity) {
        this.usualCapacity = usualCapacity;
        this.bytes = new byte[usualCapacity];
    }

    /** The bytes, which move when the buffer grows. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public boolean sameAs(RowBuffer other) {
        return Arrays.equals(bytes, 0, size, other.bytes, 0, other.size);
    }

    public RowBuffer clear() {
        size = 0;
        return this;
    }

    /** Empties the buffer, and gives back the memory that an unusually large row took. */
    public void release() {
        size = 0;
        if (bytes.length > usualCapacity) {
            bytes = new byte[usualCapacity];
        }
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Adds {@code count} bytes for the caller to fill, and returns where they start. */
    public int reserve(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
        return advance(count);
    }

    private int advance(int count) {
        size += count;
        return size - count;
    }

    private void grow(int count) {
        int needed = Math.addExact(size, count);
        bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(2L * bytes.length, MAX_CAPACITY)));
    }

    public RowBuffer putByte(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
        return this;
    }

    public RowBuffer putShort(int value) {
        int at = reserve(2);
        BigEndian.setShort(bytes, at, (short) value);
        return this;
    }

    public RowBuffer putInt(int value) {
        int at = reserve(4);
        BigEndian.setInt(bytes, at, value);
        return this;
    }

    public RowBuffer putLong(long value) {
        int at = reserve(8);
        BigEndian.setLong(bytes, at, value);
        return this;
    }

    public RowBuffer put(byte[] source, int offset, int length) {
        int at = reserve(length);
        System.arraycopy(source, offset, bytes, at, length);
        return this;
    }

    public RowBuffer put(RowBuffer source) {
        return put(source.bytes, 0, source.size);
    }

    /** Starts a cell of a length not yet known. Pass the result to {@link #endCell}. */
    public int beginCell() {
        return reserve(4);
    }

    public RowBuffer endCell(int start) {
        BigEndian.setInt(bytes, start, size - start - 4);
        return this;
    }

    public RowBuffer nullCell() {
        return putInt(-1);
    }

    public RowBuffer cell(byte[] source, int offset, int length) {
        return putInt(length).put(source, offset, length);
    }

    public RowBuffer cell(byte[] source) {
        return cell(source, 0, source.length);
    }

    /** Copies the reader's current cell, even a NULL or a misfit. */
    public RowBuffer cell(RowReader reader) {
        return put(reader.array(), reader.offset() - 4, reader.length() + 4);
    }

    public RowBuffer booleanCell(boolean value) {
        return putInt(1).putByte(value ? 1 : 0);
    }

    public RowBuffer shortCell(int value) {
        return putInt(2).putShort(value);
    }

    public RowBuffer intCell(int value) {
        return putInt(4).putInt(value);
    }

    public RowBuffer longCell(long value) {
        return putInt(8).putLong(value);
    }

    public RowBuffer floatCell(float value) {
        return intCell(Float.floatToIntBits(value));
    }

    public RowBuffer doubleCell(double value) {
        return longCell(Double.doubleToLongBits(value));
    }

    public RowBuffer uuidCell(long high, long low) {
        return putInt(16).putLong(high).putLong(low);
    }

    public RowBuffer uuidCell(UUID value) {
        return uuidCell(value.getMostSignificantBits(), value.getLeastSignificantBits());
    }

    public RowBuffer dateCell(LocalDate day) {
        return intCell(Math.toIntExact(day.toEpochDay() - Micros.CELL_EPOCH_DAYS));
    }

    /** A timestamp, from microseconds since 1970. */
    public RowBuffer timeCell(long micros) {
        return longCell(micros - Micros.CELL_EPOCH);
    }

    /** Text, with U+2400 in place of NUL, which no warehouse can be relied on to hold. */
    public RowBuffer textCell(String text) {
        return cell(storable(text));
    }

    public RowBuffer misfitCell(String original) {
        byte[] text = storable(original);
        return putInt(-2 - text.length).put(text, 0, text.length);
    }

    private static byte[] storable(String text) {
        return text.replace('\0', '␀').getBytes(UTF_8);
    }
}
