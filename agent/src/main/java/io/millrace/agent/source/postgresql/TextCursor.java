package io.millrace.agent.source.postgresql;

import io.millrace.proto.Micros;
import io.millrace.proto.row.RowBuffer;
import java.time.LocalDate;
import java.util.HexFormat;

/** Reads numbers from the text that PostgreSQL prints under the settings of {@code session.sql}. */
final class TextCursor {
    private static final long MICROS_A_SECOND = 1_000_000;
    private static final long MICROS_A_DAY = 86_400 * MICROS_A_SECOND;

    private byte[] bytes = {};
    private int at;
    private int end;

    TextCursor reset(byte[] text, int from, int to) {
        bytes = text;
        at = from;
        end = to;
        return this;
    }

    int position() {
        return at;
    }

    boolean skip(char expected) {
        boolean found = at < end && bytes[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** The most negative number overflows to itself. */
    long integer() {
        return sign() * digits();
    }

    /** An amount such as {@code -$1,234.56}, in its smallest unit. */
    long money() {
        int sign = sign();
        long amount = 0;
        for (; at < end; at++) {
            amount = atDigit() ? amount * 10 + (bytes[at] - '0') : amount;
        }
        return sign * amount;
    }

    int date() {
        if (isInfinite()) {
            return skip('-') ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        }
        int year = (int) digits();
        skip('-');
        int month = (int) digits();
        skip('-');
        int day = (int) digits();
        boolean beforeChrist = bytes[end - 1] == 'C';
        return (int) LocalDate.of(beforeChrist ? 1 - year : year, month, day).toEpochDay() - Micros.CELL_EPOCH_DAYS;
    }

    long time() {
        return timeAfter(digits());
    }

    /** Any zone is UTC. */
    long timestamp() {
        if (isInfinite()) {
            return skip('-') ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long days = date();
        skip(' ');
        return days * MICROS_A_DAY + time();
    }

    /** Writes the cell of an interval such as {@code -1 years -2 mons +3 days -04:05:06.7}. */
    void interval(RowBuffer row) {
        row.putInt(16);
        if (isInfinite()) {
            boolean past = skip('-');
            int extreme = past ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            row.putLong(past ? Long.MIN_VALUE : Long.MAX_VALUE).putInt(extreme).putInt(extreme);
            return;
        }
        long micros = 0;
        long days = 0;
        long months = 0;
        while (at < end) {
            int sign = sign();
            long number = digits();
            if (!skip(' ')) {
                micros = sign * timeAfter(number);
            } else if (skip('d')) {
                days = sign * number;
            } else {
                months += sign * number * (skip('y') ? 12 : 1);
            }
            while (at < end && !skip(' ')) {
                at++;
            }
        }
        row.putLong(micros).putInt((int) days).putInt((int) months);
    }

    /** Writes a cell of the hexadecimal digits, ignoring dashes and the prefix of a bytea. */
    void hexadecimal(RowBuffer row) {
        int cell = row.beginCell();
        skip('\\');
        skip('x');
        for (; at < end; at += 2) {
            skip('-');
            row.putByte(HexFormat.fromHexDigit(bytes[at]) << 4 | HexFormat.fromHexDigit(bytes[at + 1]));
        }
        row.endCell(cell);
    }

    /** "1 day" ends as "infinity" does, but not with its last two letters. */
    private boolean isInfinite() {
        return bytes[end - 1] == 'y' && bytes[end - 2] == 't';
    }

    private long timeAfter(long hours) {
        skip(':');
        long minutes = hours * 60 + digits();
        skip(':');
        long micros = (minutes * 60 + digits()) * MICROS_A_SECOND;
        if (skip('.')) {
            for (long unit = MICROS_A_SECOND / 10; atDigit(); unit /= 10) {
                micros += unit * (bytes[at++] - '0');
            }
        }
        return micros;
    }

    private int sign() {
        skip('+');
        return skip('-') ? -1 : 1;
    }

    private long digits() {
        if (!atDigit()) {
            throw UndecodableException.otherColumns();
        }
        long value = 0;
        while (atDigit()) {
            value = value * 10 + (bytes[at++] - '0');
        }
        return value;
    }

    private boolean atDigit() {
        return at < end && bytes[at] >= '0' && bytes[at] <= '9';
    }
}
