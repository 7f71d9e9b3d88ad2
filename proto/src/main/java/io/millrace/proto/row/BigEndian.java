package io.millrace.proto.row;

/** Numbers within byte arrays. Shifts are quick from the first row; a VarHandle is only once it is fully optimized. */
public final class BigEndian {
    private BigEndian() {}

    public static short getShort(byte[] bytes, int at) {
        return (short) ((bytes[at] << 8) | (bytes[at + 1] & 0xFF));
    }

    public static int getInt(byte[] bytes, int at) {
        return (bytes[at] << 24)
                | ((bytes[at + 1] & 0xFF) << 16)
                | ((bytes[at + 2] & 0xFF) << 8)
                | (bytes[at + 3] & 0xFF);
    }

    public static long getLong(byte[] bytes, int at) {
        return ((long) getInt(bytes, at) << 32) | (getInt(bytes, at + 4) & 0xFFFFFFFFL);
    }

    public static void setShort(byte[] bytes, int at, short value) {
        bytes[at] = (byte) (value >> 8);
        bytes[at + 1] = (byte) value;
    }

    public static void setInt(byte[] bytes, int at, int value) {
        bytes[at] = (byte) (value >> 24);
        bytes[at + 1] = (byte) (value >> 16);
        bytes[at + 2] = (byte) (value >> 8);
        bytes[at + 3] = (byte) value;
    }

    public static void setLong(byte[] bytes, int at, long value) {
        setInt(bytes, at, (int) (value >> 32));
        setInt(bytes, at + 4, (int) value);
    }
}
