package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.Limits;
import io.millrace.proto.Micros;
import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Which DuckDB type holds each column type, and which values it cannot hold. */
final class DuckDbTypes {
    private static final int ESCAPE_LENGTH = 6;

    private DuckDbTypes() {}

    static String stored(ColumnType type) {
        String element = switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INT16 -> "SMALLINT";
            case INT32 -> "INTEGER";
            case INT64 -> "BIGINT";
            case FLOAT32 -> "FLOAT";
            case FLOAT64 -> "DOUBLE";
            case DECIMAL -> FixedDecimal.of(type).map(FixedDecimal::sql).orElse("VARCHAR");
            case TEXT -> "VARCHAR";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP -> "TIMESTAMP";
            case TIMESTAMPTZ -> "TIMESTAMPTZ";
            case INTERVAL -> "INTERVAL";
            case UUID -> "UUID";
            case JSON, JSONB -> "JSON";
        };
        return type.array() ? element + "[]" : element;
    }

    /** Applies a form to a value, or to each element if it is a list. */
    static String each(ColumnType type, String expression, UnaryOperator<String> form) {
        return type.array()
                ? "list_transform(" + expression + ", lambda e: " + form.apply("e") + ")"
                : form.apply(expression);
    }

    static @Nullable Predicate<RowReader> limit(ColumnType type) {
        if (type.array()) {
            Predicate<RowReader> list = DuckDbTypes::isList;
            Predicate<RowReader> element = limit(type.element());
            return element == null ? list : list.and(Limits.everyElement(element));
        }
        return switch (type.kind()) {
            case DECIMAL ->
                FixedDecimal.of(type)
                        .<Predicate<RowReader>>map(decimal -> decimal::holds)
                        .orElse(null);
            case TIMESTAMP, TIMESTAMPTZ -> DuckDbTypes::isInRange;
            case INTERVAL -> Limits::isFiniteInterval;
            case JSON -> DuckDbTypes::hasWholeSurrogates;
            default -> null;
        };
    }

    private static boolean isList(RowReader cell) {
        int dimensions = ArrayCell.dimensions(cell);
        return dimensions == 0 || (dimensions == 1 && ArrayCell.lowerBound(cell, 0) == 1);
    }

    /** DuckDB counts from 1970, so its timestamps end thirty years before a cell's. Its dates reach further than a cell's. */
    private static boolean isInRange(RowReader cell) {
        return cell.asLong() < Long.MAX_VALUE - Micros.CELL_EPOCH || cell.asLong() == Long.MAX_VALUE;
    }

    /** PostgreSQL's json takes an escape for half a surrogate pair, on which DuckDB's JSON functions fail. */
    private static boolean hasWholeSurrogates(RowReader cell) {
        byte[] text = cell.array();
        int end = cell.offset() + cell.length();
        int at = cell.offset();
        while (at < end) {
            char unit = escapedUnit(text, at, end);
            if (!Character.isSurrogate(unit)) {
                at += text[at] == '\\' ? 2 : 1;
            } else if (Character.isSurrogatePair(unit, escapedUnit(text, at + ESCAPE_LENGTH, end))) {
                at += 2 * ESCAPE_LENGTH;
            } else {
                return false;
            }
        }
        return true;
    }

    /** The UTF-16 unit whose four-digit escape starts here, or 0 if none does. */
    private static char escapedUnit(byte[] text, int at, int end) {
        if (end - at < ESCAPE_LENGTH || text[at] != '\\' || text[at + 1] != 'u') {
            return 0;
        }
        int unit = 0;
        for (int i = 2; i < ESCAPE_LENGTH; i++) {
            unit = 16 * unit + Character.digit(text[at + i], 16);
        }
        return (char) unit;
    }
}
