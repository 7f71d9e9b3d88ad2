package io.millrace.collector.warehouse.duckdb;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Optional;
import org.duckdb.DuckDBAppender;

/** A DuckDB DECIMAL: a whole number of 64 or 128 bits, scaled. Works on a cell's base-10,000 digits, with no object. */
record FixedDecimal(int precision, int scale) {
    private static final int NARROW = 18;
    private static final int WIDE = 38;
    private static final int[] POWERS_OF_TEN = {1, 10, 100, 1000, 10_000};

    private static final int COUNT = 0;
    private static final int WEIGHT = 1;
    private static final int SIGN = 2;
    private static final int FIRST_DIGIT = 4;

    /** Empty if DuckDB has none wide enough. */
    static Optional<FixedDecimal> of(ColumnType type) {
        int scale = Math.max(0, type.scale());
        int digits = Math.max(0, type.precision() - type.scale()) + scale;
        return type.precision() == 0 || digits > WIDE
                ? Optional.empty()
                : Optional.of(new FixedDecimal(digits <= NARROW ? NARROW : WIDE, scale));
    }

    String sql() {
        return "DECIMAL(" + precision + "," + scale + ")";
    }

    boolean holds(RowReader cell) {
        int count = field(cell, COUNT);
        if (count == 0) {
            return Decimals.isFinite(cell);
        }
        int weight = (short) field(cell, WEIGHT);
        int wholeDigits = 4 * weight;
        for (int first = field(cell, FIRST_DIGIT); first > 0; first /= 10) {
            wholeDigits++;
        }
        int places = 4 * (count - 1 - weight);
        for (int last = field(cell, FIRST_DIGIT + count - 1); last > 0 && last % 10 == 0; last /= 10) {
            places--;
        }
        return wholeDigits <= precision - scale && places <= scale;
    }

    /** Appends a cell that this type {@link #holds}. */
    void append(RowReader cell, DuckDBAppender appender) throws SQLException {
        int count = field(cell, COUNT);
        long low = 0;
        long high = 0;
        int remaining = 4 * ((short) field(cell, WEIGHT) + 1) + scale;
        for (int i = 0; remaining > 0; i++, remaining -= 4) {
            int taken = Math.min(4, remaining);
            long factor = POWERS_OF_TEN[taken];
            long digit = i < count ? field(cell, FIRST_DIGIT + i) / POWERS_OF_TEN[4 - taken] : 0;
            high = high * factor + Math.multiplyHigh(low, factor) + (low < 0 ? factor : 0);
            low = low * factor + digit;
            high += Long.compareUnsigned(low, digit) < 0 ? 1 : 0;
        }
        if (field(cell, SIGN) != 0) {
            high = low == 0 ? -high : ~high;
            low = -low;
        }
        if (precision == NARROW) {
            appender.appendDecimal(low);
        } else {
            appender.appendDecimal(low, high);
        }
    }

    BigDecimal read(RowReader cell) {
        return Decimals.read(cell).setScale(scale, RoundingMode.UNNECESSARY);
    }

    private static int field(RowReader cell, int index) {
        return Short.toUnsignedInt(BigEndian.getShort(cell.array(), cell.offset() + Short.BYTES * index));
    }
}
