package io.millrace.agent.source.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reusable holder of one value, as SQLite stores it. */
final class Value {
    /** Cursors hold these names. */
    enum Storage {
        NULL,
        INTEGER,
        REAL,
        /** Bytes that should be UTF-8, though SQLite does not check. */
        TEXT,
        BLOB
    }

    Storage storage = Storage.NULL;
    long integer;
    double real;
    byte[] bytes = {};

    static Value[] array(int length) {
        return Stream.generate(Value::new).limit(length).toArray(Value[]::new);
    }

    boolean isValidText() {
        return storage == Storage.TEXT && Utf8.isWellFormed(bytes);
    }

    /** Whether a text cell can hold these very bytes. */
    boolean isPlainText() {
        if (!isValidText()) {
            return false;
        }
        for (byte unit : bytes) {
            if (unit == 0) {
                return false;
            }
        }
        return true;
    }

    /** About how much memory the value takes. */
    int size() {
        return storage == Storage.TEXT || storage == Storage.BLOB ? 4 + bytes.length : 8;
    }

    /** The value for people to read. Bytes that are not text are given in hexadecimal. */
    String text() {
        return switch (storage) {
            case NULL -> "NULL";
            case INTEGER -> Long.toString(integer);
            case REAL -> Reals.text(real);
            case TEXT, BLOB ->
                isValidText()
                        ? new String(bytes, UTF_8)
                        : "\\x" + HexFormat.of().formatHex(bytes);
        };
    }

    /** SQL that stands for this value once {@link #parameter} is bound to it. */
    String placeholder() {
        return storage == Storage.TEXT && !isValidText() ? "(? || '')" : "?";
    }

    @Nullable
    Object parameter() {
        return switch (storage) {
            case NULL -> null;
            case INTEGER -> Long.valueOf(integer);
            case REAL -> Double.valueOf(real);
            case TEXT, BLOB -> isValidText() ? text() : bytes;
        };
    }
}
