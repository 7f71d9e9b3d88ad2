package io.millrace.proto.row;

import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableShape;
import java.util.UUID;

/** Refuses a row whose cells are not of its table's kinds, before anything trusts their lengths. Not thread-safe. */
public final class RowCheck {
    private static final long MICROS_A_DAY = 86_400_000_000L;

    private final TableShape shape;
    private final ColumnType[] types;
    private final RowReader cell = new RowReader();
    private final RowReader element = new RowReader();

    public RowCheck(TableShape shape) {
        this.shape = shape;
        types = shape.types().toArray(ColumnType[]::new);
    }

    /** Throws IllegalArgumentException if it is not such a row. */
    public void require(byte[] row, int offset, int length) {
        int place = 0;
        for (cell.reset(row, offset, length); cell.next(); place++) {
            if (place == types.length || (cell.hasValue() && !fits(types[place]))) {
                throw invalid("cell " + (place + 1) + " is not of its column's type");
            }
        }
        if (place < types.length) {
            throw invalid("it has only " + place + " cells");
        }
    }

    private boolean fits(ColumnType type) {
        if (!type.array()) {
            return fits(type.kind(), cell);
        }
        boolean fits = true;
        for (ArrayCell.elements(cell, element); fits && element.next(); ) {
            fits = element.isNull() || (element.hasValue() && fits(type.kind(), element));
        }
        return fits;
    }

    private static boolean fits(Kind kind, RowReader value) {
        return switch (kind) {
            case BOOLEAN -> value.length() == 1;
            case INT16 -> value.length() == 2;
            case INT32, FLOAT32, DATE -> value.length() == 4;
            case INT64, FLOAT64, TIMESTAMP, TIMESTAMPTZ -> value.length() == 8;
            case TIME -> value.length() == 8 && value.asLong() >= 0 && value.asLong() <= MICROS_A_DAY;
            case INTERVAL, UUID -> value.length() == 16;
            case DECIMAL -> Decimals.isWellFormed(value);
            case JSONB -> value.length() > 0;
            case TEXT, BYTES, JSON -> true;
        };
    }

    private IllegalArgumentException invalid(String problem) {
        return new IllegalArgumentException("Invalid row for " + shape.name() + ": " + problem);
    }
}
