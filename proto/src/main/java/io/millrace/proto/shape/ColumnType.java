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

    public ColumnType asArray() {
        return new ColumnType(kind, precision, scale, nativeName, true);
    }

    public ColumnType element() {
        return new ColumnType(kind, precision, scale, nativeName, false);
    }
}
