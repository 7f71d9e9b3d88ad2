package io.millrace.proto.row;

/**
 * Reads an array cell: three 32-bit numbers (dimensions, whether any element is NULL, {@link Kind#typeId}), then a
 * length and a lower bound for each dimension, then the elements as cells. An empty array has no dimensions.
 */
public final class ArrayCell {
    private static final int HEADER = 12;
    private static final int MOST_DIMENSIONS = 6;

    private ArrayCell() {}

    /** Also checks the header against the cell, so that no loop over it can outrun the bytes. */
    public static int dimensions(RowReader cell) {
        int dimensions = cell.length() < HEADER ? -1 : cell.asInt();
        boolean sound = dimensions >= 0 && dimensions <= MOST_DIMENSIONS && cell.length() >= HEADER + 8 * dimensions;
        long elements = 1;
        for (int dimension = 0; sound && dimension < dimensions; dimension++) {
            elements *= length(cell, dimension);
            sound = elements > 0 && elements <= cell.length() / 4;
        }
        if (!sound) {
            throw new IllegalArgumentException("Invalid row: an array does not have its stated size");
        }
        return dimensions;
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
