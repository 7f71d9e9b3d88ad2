package io.millrace.proto.shape;

import java.util.List;

/**
 * A column's type.
 *
 * @param precision for a decimal, the digits that a warehouse should provide, or 0 if unbounded
 * @param scale for a decimal, how many of them follow the point
 * @param nativeName for text that stands for a PostgreSQL type such as {@code inet}, that type's name, else empty. It
 *     comes from an agent, so a warehouse uses it only if it is on the warehouse's own list
 * @param array whether cells are arrays of the kind; see {@link io.millrace.proto.row.ArrayCell}
 */
public record ColumnType(Kind kind, int precision, int scale, String nativeName, boolean array) {
    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0, "", false);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale, "", false);
    }

    public static ColumnType textOf(String nativeName) {
        return new ColumnType(Kind.TEXT, 0, 0, nativeName, false);
    }

    /** Whether both are single integers, and the other is the larger. */
    public boolean widensAsInteger(ColumnType other) {
        List<Kind> integers = List.of(Kind.INT16, Kind.INT32, Kind.INT64);
        return !array
                && !other.array
                && integers.contains(kind)
                && integers.indexOf(kind) < integers.indexOf(other.kind);
    }

    /** Whether both are decimals, or arrays of them, and the other holds every value of this one. */
    public boolean widensAsDecimal(ColumnType other) {
        return kind == Kind.DECIMAL
                && other.kind == Kind.DECIMAL
                && array == other.array
                && (other.precision == 0
                        || (precision > 0
                                && other.precision - other.scale >= precision - scale
                                && other.scale >= scale));
    }

    public ColumnType asArray() {
        return new ColumnType(kind, precision, scale, nativeName, true);
    }

    public ColumnType element() {
        return new ColumnType(kind, precision, scale, nativeName, false);
    }
}
