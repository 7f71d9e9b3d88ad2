package io.millrace.proto.row;

/**
 * Reads an array cell: three 32-bit numbers (dimensions, whether any element is NULL, {@link Kind#typeId}), then a
 * length and a lower bound for each dimension, then the elements as cells. An empty array has no dimensions.
 */
public final class ArrayCell {
    private static final int HEADER = 12;

    private ArrayCell() {}

    public static int dimensions(RowReader cell) {
        return cell.asInt();
    }

    public static int length(RowReader cell, int dimension) {
        return BigEndian.getInt(cell.array(), cell.offset() + HEADER + 8 * dimension);
    }

    public static int lowerBound(RowReader cell, int dimension) {
        return BigEndian.getInt(cell.array(), cell.offset() + HEADER + 8 * dimension + 4);
    }

    /** Points {@code elements} before the first element. */
    public static RowReader elements(RowReader cell, RowReader elements) {
        int skipped = HEADER + 8 * dimensions(cell);
        return elements.reset(cell.array(), cell.offset() + skipped, cell.length() - skipped);
    }
}
