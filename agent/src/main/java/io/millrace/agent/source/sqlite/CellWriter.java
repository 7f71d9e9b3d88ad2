package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.sqlite.Value.Storage;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.Kind;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Turns values into cells, or into misfits where the column's kind cannot hold them exactly.
 *
 * <p>Several values may give one cell, as {@code 1} and {@code 'true'} do. Each method returns true for at most one of
 * them, and only such a value can be part of a key.
 */
final class CellWriter {
    private static final Pattern LIKE_INTEGER_OR_BLOB = Pattern.compile("0|-?[1-9]\\d{0,18}|\\\\x([0-9a-f]{2})*+");

    private final TimeText times = new TimeText();
    private final RowBuffer row;

    CellWriter(RowBuffer row) {
        this.row = row;
    }

    /** Appends the value's cell, and returns whether it is fit for a key. */
    boolean write(DeclaredType type, Value value, boolean inKey) {
        if (value.storage == Storage.NULL) {
            row.nullCell();
            return false;
        }
        return switch (type.kind()) {
            case INT64 -> integer(value);
            case FLOAT64 -> real(value);
            case DECIMAL -> decimal(value, type.places());
            case BOOLEAN -> truth(value);
            case BYTES -> bytes(value);
            case DATE, TIME, TIMESTAMP -> moment(type.kind(), value);
            default -> type.mixed() ? mixed(value, inKey) : text(value);
        };
    }

    private boolean integer(Value value) {
        if (value.storage != Storage.INTEGER) {
            return misfit(value);
        }
        row.longCell(value.integer);
        return true;
    }

    private boolean real(Value value) {
        if (value.storage != Storage.REAL) {
            return misfit(value);
        }
        // SQLite stores a whole real as an integer, so a trigger can see a -0.0 that the table never holds.
        row.doubleCell(value.real + 0d);
        return true;
    }

    private boolean decimal(Value value, int places) {
        if (value.storage == Storage.REAL && Double.isInfinite(value.real)) {
            Decimals.write(row, value.text());
            return false;
        }
        if (value.storage != Storage.INTEGER && value.storage != Storage.REAL) {
            return misfit(value);
        }
        BigDecimal number =
                value.storage == Storage.INTEGER ? BigDecimal.valueOf(value.integer) : Reals.decimal(value.real);
        Decimals.write(row, number.scale() < places ? number.setScale(places) : number);
        return number.scale() <= DeclaredType.SCALE
                && number.precision() - number.scale() <= DeclaredType.PRECISION - DeclaredType.SCALE;
    }

    private boolean truth(Value value) {
        if (value.storage == Storage.INTEGER && (value.integer == 0 || value.integer == 1)) {
            row.booleanCell(value.integer == 1);
            return true;
        }
        switch (value.text().toLowerCase(Locale.ROOT)) {
            case "t", "true" -> row.booleanCell(true);
            case "f", "false" -> row.booleanCell(false);
            default -> misfit(value);
        }
        return false;
    }

    private boolean bytes(Value value) {
        if (value.storage != Storage.BLOB && value.storage != Storage.TEXT) {
            return misfit(value);
        }
        row.cell(value.bytes);
        return value.storage == Storage.BLOB;
    }

    private boolean moment(Kind kind, Value value) {
        if (value.storage != Storage.TEXT) {
            return misfit(value);
        }
        long count = switch (kind) {
            case DATE -> times.date(value.bytes);
            case TIME -> times.time(value.bytes);
            default -> times.timestamp(value.bytes);
        };
        if (count == TimeText.INVALID) {
            return misfit(value);
        }
        if (kind == Kind.DATE) {
            row.intCell((int) count);
        } else {
            row.longCell(count);
        }
        return times.wasUsual();
    }

    private boolean text(Value value) {
        if (value.isPlainText()) {
            row.cell(value.bytes);
            return true;
        }
        if (!value.isValidText()) {
            return misfit(value);
        }
        row.textCell(value.text());
        return false;
    }

    private boolean mixed(Value value, boolean inKey) {
        if (value.storage == Storage.TEXT) {
            return text(value)
                    && inKey
                    && !LIKE_INTEGER_OR_BLOB.matcher(value.text()).matches();
        }
        row.textCell(value.text());
        return value.storage != Storage.REAL;
    }

    private boolean misfit(Value value) {
        row.misfitCell(value.text());
        return false;
    }
}
