package io.millrace.proto.row;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Decimal cells: four 16-bit numbers (digit count, weight of the first digit, sign, decimal places shown), then
 * base-10,000 digits with no zero at either end.
 */
public final class Decimals {
    /** Where the number of decimal places lies within a cell's value. */
    static final int SCALE_OFFSET = 6;

    private static final int POSITIVE = 0x0000;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;
    private static final int MAX_SCALE = 0x3FFF;
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int BASE = 10_000;
    private static final int[] TENS = {1, 10, 100, 1000};

    private Decimals() {}

    /** Whether a cell can hold the number. */
    public static boolean holds(BigDecimal value) {
        return value.scale() <= MAX_SCALE && (long) value.precision() - value.scale() <= MAX_WHOLE_DIGITS;
    }

    public static void write(RowBuffer row, BigDecimal value) {
        if (!holds(value)) {
            throw new IllegalArgumentException("Cannot hold a decimal of scale " + value.scale());
        }
        int scale = Math.max(0, value.scale());
        int fractionGroups = (scale + 3) / 4;
        String digits = value.abs().setScale(fractionGroups * 4).unscaledValue().toString();
        int groups = value.signum() == 0 ? 0 : (digits.length() + 3) / 4;
        int start = row.beginCell();
        row.putShort(0)
                .putShort(groups == 0 ? 0 : groups - fractionGroups - 1)
                .putShort(value.signum() < 0 ? NEGATIVE : POSITIVE)
                .putShort(scale);
        int kept = 0;
        for (int group = 0; group < groups; group++) {
            int end = digits.length() - 4 * (groups - group - 1);
            int digit = Integer.parseInt(digits, Math.max(0, end - 4), end, 10);
            row.putShort(digit);
            if (digit != 0) {
                kept = group + 1;
            }
        }
        row.truncate(row.size() - 2 * (groups - kept));
        BigEndian.setShort(row.array(), start + 4, (short) kept);
        row.endCell(start);
    }

    /** Writes a number, {@code NaN}, {@code Infinity} or {@code -Infinity}. */
    public static void write(RowBuffer row, String text) {
        switch (text) {
            case "NaN" -> special(row, NAN);
            case "Infinity" -> special(row, INFINITY);
            case "-Infinity" -> special(row, NEGATIVE_INFINITY);
            default -> write(row, new BigDecimal(text));
        }
    }

    public static boolean isFinite(RowReader cell) {
        return field(cell, 2) == POSITIVE || field(cell, 2) == NEGATIVE;
    }

    /** Whether the cell has as many digits as it says, and none beyond the places that it shows. */
    static boolean isWellFormed(RowReader cell) {
        if (cell.length() < 8 || cell.length() != 8 + 2 * field(cell, 0)) {
            return false;
        }
        int count = field(cell, 0);
        if (!isFinite(cell)) {
            return count == 0
                    && (field(cell, 2) == NAN || field(cell, 2) == INFINITY || field(cell, 2) == NEGATIVE_INFINITY);
        }
        int hidden = 4 * (count - 1 - (short) field(cell, 1)) - field(cell, 3);
        return count == 0 || hidden <= 0 || (hidden < 4 && field(cell, 3 + count) % TENS[hidden] == 0);
    }

    /** The value of a finite cell, with the decimal places that it shows. */
    public static BigDecimal read(RowReader cell) {
        int count = field(cell, 0);
        BigDecimal magnitude = new BigDecimal(digits(cell, 0, count), 4 * (count - 1 - (short) field(cell, 1)));
        BigDecimal shown = magnitude.setScale(field(cell, 3), RoundingMode.UNNECESSARY);
        return field(cell, 2) == NEGATIVE ? shown.negate() : shown;
    }

    public static String toText(RowReader cell) {
        return switch (field(cell, 2)) {
            case NAN -> "NaN";
            case INFINITY -> "Infinity";
            case NEGATIVE_INFINITY -> "-Infinity";
            default -> read(cell).toPlainString();
        };
    }

    /** Halving keeps a number of many thousand digits from taking quadratic time. */
    private static BigInteger digits(RowReader cell, int from, int to) {
        if (to - from <= 4) {
            long value = 0;
            for (int i = from; i < to; i++) {
                value = value * BASE + field(cell, 4 + i);
            }
            return BigInteger.valueOf(value);
        }
        int middle = (from + to) >>> 1;
        return digits(cell, from, middle)
                .multiply(BigInteger.valueOf(BASE).pow(to - middle))
                .add(digits(cell, middle, to));
    }

    private static void special(RowBuffer row, int sign) {
        row.putInt(8).putInt(0).putShort(sign).putShort(0);
    }

    private static int field(RowReader cell, int index) {
        return BigEndian.getShort(cell.array(), cell.offset() + 2 * index) & 0xFFFF;
    }
}
