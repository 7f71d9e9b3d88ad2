package io.millrace.collector.warehouse;

import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowReader;
import java.util.function.Predicate;

/** Tests of cells that more than one engine needs for {@link Dialect#limit}. */
public final class Limits {
    private static final ThreadLocal<RowReader> ELEMENTS = ThreadLocal.withInitial(RowReader::new);

    private Limits() {}

    /** Holds for an array whose elements are all NULL or pass the test. */
    public static Predicate<RowReader> everyElement(Predicate<RowReader> test) {
        return cell -> {
            for (RowReader element = ArrayCell.elements(cell, ELEMENTS.get()); element.next(); ) {
                if (element.hasValue() && !test.test(element)) {
                    return false;
                }
            }
            return true;
        };
    }

    /** PostgreSQL 17 writes an infinite interval with every field at its extreme, which others take for a finite one. */
    public static boolean isFiniteInterval(RowReader cell) {
        long micros = cell.asLong();
        if (micros != Long.MAX_VALUE && micros != Long.MIN_VALUE) {
            return true;
        }
        int extreme = micros > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        return BigEndian.getInt(cell.array(), cell.offset() + 8) != extreme
                || BigEndian.getInt(cell.array(), cell.offset() + 12) != extreme;
    }
}
