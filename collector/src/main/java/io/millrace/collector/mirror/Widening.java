package io.millrace.collector.mirror;

import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.List;

/** Which changes of type keep every value. */
final class Widening {
    private static final List<Kind> INTEGERS = List.of(Kind.INT16, Kind.INT32, Kind.INT64);
    private static final int INTEGER_DIGITS = 19;

    private Widening() {}

    static boolean isExact(ColumnType from, ColumnType to) {
        if (to.equals(ColumnType.of(Kind.TEXT))) {
            return true;
        }
        if (from.array() != to.array()) {
            return false;
        }
        boolean fromInteger = INTEGERS.contains(from.kind());
        return switch (to.kind()) {
            case INT32, INT64 -> from.element().widensAsInteger(to.element());
            case FLOAT64 -> from.kind() == Kind.FLOAT32 || from.kind() == Kind.INT16 || from.kind() == Kind.INT32;
            case DECIMAL ->
                (fromInteger ? ColumnType.decimal(INTEGER_DIGITS, 0) : from.element()).widensAsDecimal(to.element());
            case TIMESTAMP -> from.kind() == Kind.DATE;
            default -> false;
        };
    }
}
