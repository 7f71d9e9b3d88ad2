package io.millrace.proto.row;

/**
 * Numbers within byte arrays. Shifts are quick from the first row; a VarHandle is only once it is fully optimized. Each
 * method is short enough for the quick compiler to inline.
 */
public final class BigEndian {
    private BigEndian() {}

    public static short getShort(byte[] bytes, int at) {
        return (short) ((bytes[at] << 8) | (bytes[at + 1] & 0xFF));
    }

    public static int getInt(byte[] bytes, int at) {
        return (getShort(bytes, at) << 16) | (char) getShort(bytes, at + 2);
    }

    public static long getLong(byte[] bytes, int at) {
        return ((long) getInt(bytes, at) << 32) | (getInt(bytes, at + 4) & 0xFFFFFFFFL);
    }

    public static void setShort(byte[] bytes, int at, short value) {
        bytes[at] = (byte) (value >> 8);
        bytes[at + 1] = (byte) value;
    }

    public static void setInt(byte[] bytes, int at, int value) {
        setShort(bytes, at, (short) (value >> 16));
        setShort(bytes, at + 2, (short) value);
    }

    public static void setLong(byte[] bytes, int at, long value) {
        setInt(bytes, at, (int) (value >> 32));
        setInt(bytes, at + 4, (int) value);
    }
}
