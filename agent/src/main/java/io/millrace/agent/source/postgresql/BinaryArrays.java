package io.millrace.agent.source.postgresql;

import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.Kind;

/** Makes PostgreSQL's binary form of an array into a cell, in place. */
final class BinaryArrays {
    private final RowReader elements = new RowReader();

    /** The header names a varchar, domain or enum by its own id, and still claims a NULL that was overwritten. */
    void mend(Kind kind, RowReader cell) {
        boolean hasNull = false;
        ArrayCell.elements(cell, elements);
        while (!hasNull && elements.next()) {
            hasNull = elements.isNull();
        }
        BigEndian.setInt(cell.array(), cell.offset() + 4, hasNull ? 1 : 0);
        BigEndian.setInt(cell.array(), cell.offset() + 8, kind.typeId());
    }
}
