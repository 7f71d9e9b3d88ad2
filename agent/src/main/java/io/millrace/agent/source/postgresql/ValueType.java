package io.millrace.agent.source.postgresql;

import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values become cells.
 *
 * @param binary whether PostgreSQL's binary form is the cell, but for an array's header
 * @param delimiter what parts the elements in an array's text
 * @param labels an enum's labels, or null for any other type
 * @param sqlName the type beneath any domains, quoted
 */
record ValueType(
        ColumnType type,
        boolean binary,
        boolean money,
        byte delimiter,
        @Nullable Labels labels,
        String sqlName) {

    /** Text spells every NaN alike, so a table that is recorded as text must have its floats read as text too. */
    boolean binaryBesideText() {
        return binary && type.kind() != Kind.FLOAT32 && type.kind() != Kind.FLOAT64;
    }
}
