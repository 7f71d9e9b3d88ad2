package io.millrace.proto.shape;

/**
 * What a cell holds. Each kind's bytes are those of the PostgreSQL type with the given id in a binary COPY, so a
 * PostgreSQL load needs no conversion. Names are stored: never change one.
 */
public enum Kind {
    /** One byte, 0 or 1. */
    BOOLEAN(16),
    INT16(21),
    INT32(23),
    INT64(20),
    FLOAT32(700),
    FLOAT64(701),
    /** Base-10,000 digits behind a header; see {@link io.millrace.proto.row.Decimals}. May be NaN or infinite. */
    DECIMAL(1700),
    /** Valid UTF-8 without NUL. */
    TEXT(25),
    BYTES(17),
    /** 32 bits of days since 2000-01-01. The two extreme values are the infinities. */
    DATE(1082),
    /** 64 bits of microseconds since midnight, up to 24:00:00. */
    TIME(1083),
    /** 64 bits of microseconds since 2000-01-01 00:00. The two extreme values are the infinities. */
    TIMESTAMP(1114),
    /** As {@link #TIMESTAMP}, in UTC. */
    TIMESTAMPTZ(1184),
    /** 64 bits of microseconds, 32 of days, 32 of months. */
    INTERVAL(1186),
    UUID(2950),
    /** The text as it was written. */
    JSON(114),
    /** A byte 1, then the text as PostgreSQL prints it. */
    JSONB(3802);

    private final int typeId;

    Kind(int typeId) {
        this.typeId = typeId;
    }

    /** The element type that an array cell of this kind names in its header. */
    public int typeId() {
        return typeId;
    }
}
