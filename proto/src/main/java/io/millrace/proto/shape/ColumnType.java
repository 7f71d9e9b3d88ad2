package io.millrace.proto.shape;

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

    public ColumnType asArray() {
        return new ColumnType(kind, precision, scale, nativeName, true);
    }

    public ColumnType element() {
        return new ColumnType(kind, precision, scale, nativeName, false);
    }
}
