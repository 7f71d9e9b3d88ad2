package io.millrace.agent.source.sqlite;

import io.millrace.proto.Micros;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Reads the ISO 8601 text in which SQLite applications keep dates and times. Reusable, and not thread-safe. */
final class TimeText {
    /** The text is not such a value, or is finer than a microsecond. */
    static final long INVALID = Long.MIN_VALUE;

    static final long DAY = 86_400_000_000L;
    private static final long SECOND = 1_000_000;

    private byte[] text = {};
    private int at;
    private boolean failed;
    private boolean usual;

    /** Microseconds since 2000 of {@code 2024-01-31[( |T)10:20[:30[.5]][Z|+01:00]]}, in UTC if it has an offset. */
    long timestamp(byte[] bytes) {
        start(bytes);
        long micros = day() * DAY;
        usual = skip(' ');
        if (usual || skip('T')) {
            micros += clock();
            usual &= at == text.length;
            micros -= offset();
        }
        return finish(micros);
    }

    /** Days since 2000 of a date, which may be followed by midnight, in UTC or no zone. */
    long date(byte[] bytes) {
        start(bytes);
        long day = day();
        boolean bare = at == text.length;
        if (skip(' ') || skip('T')) {
            require(clock() == 0);
            require(offset() == 0);
        }
        usual = bare;
        return finish(day);
    }

    /** Microseconds since midnight. */
    long time(byte[] bytes) {
        start(bytes);
        return finish(clock());
    }

    /**
     * Whether the last text had the one spelling that keys must have, so that no other key means the same moment: that of
     * SQLite's {@code date()}, {@code time()} and {@code datetime()}, with six more digits if they are not all zero.
     */
    boolean wasUsual() {
        return usual;
    }

    private void start(byte[] bytes) {
        text = bytes;
        at = 0;
        failed = false;
        usual = true;
    }

    private long finish(long value) {
        return failed || at != text.length ? INVALID : value;
    }

    private long day() {
        int year = number(4, 1, 9999);
        require(skip('-'));
        int month = number(2, 1, 12);
        require(skip('-'));
        int day = number(2, 1, Month.of(month).length(Year.isLeap(year)));
        return LocalDate.of(year, month, day).toEpochDay() - Micros.CELL_EPOCH_DAYS;
    }

    private long clock() {
        int from = at;
        long minutes = number(2, 0, 23) * 60L;
        require(skip(':'));
        minutes += number(2, 0, 59);
        long seconds = minutes * 60;
        long fraction = 0;
        if (skip(':')) {
            seconds += number(2, 0, 59);
            fraction = skip('.') ? fraction() : 0;
        }
        usual &= at - from == (fraction == 0 ? "00:00:00" : "00:00:00.000000").length();
        return seconds * SECOND + fraction;
    }

    private long fraction() {
        require(atDigit());
        long micros = 0;
        for (long weight = SECOND / 10; atDigit(); weight /= 10) {
            int digit = text[at++] - '0';
            require(weight > 0 || digit == 0);
            micros += digit * weight;
        }
        return micros;
    }

    private long offset() {
        if (at == text.length || skip('Z')) {
            return 0;
        }
        skip(' ');
        int sign = skip('-') ? -1 : 1;
        require(sign < 0 || skip('+'));
        long minutes = number(2, 0, 18) * 60L;
        if (skip(':') || atDigit()) {
            minutes += number(2, 0, 59);
        }
        return sign * minutes * 60 * SECOND;
    }

    /** Always within the bounds, so that parsing can go on after a failure. */
    private int number(int digits, int least, int most) {
        int value = 0;
        for (int i = 0; i < digits; i++) {
            require(atDigit());
            value = failed ? least : value * 10 + text[at++] - '0';
        }
        require(value >= least && value <= most);
        return failed ? least : value;
    }

    private boolean atDigit() {
        return at < text.length && text[at] >= '0' && text[at] <= '9';
    }

    private boolean skip(char expected) {
        boolean found = at < text.length && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private void require(boolean condition) {
        failed |= !condition;
    }
}
