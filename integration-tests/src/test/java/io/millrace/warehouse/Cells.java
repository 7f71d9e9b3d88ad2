package io.millrace.warehouse;

import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.List;
import java.util.stream.IntStream;

/** Builds and compares rows. */
final class Cells {
    static final List<StoredColumn> NOTE =
            List.of(new StoredColumn("id", Kind.INT32), new StoredColumn("note", Kind.TEXT));

    private Cells() {}

    static RowBuffer note(int id, String note) {
        return new RowBuffer().intCell(id).textCell(note);
    }

    static RowReader first(RowBuffer row) {
        RowReader cell = new RowReader().reset(row);
        cell.next();
        return cell;
    }

    /** @param bounds a length and a lower bound for each dimension */
    static RowBuffer array(Kind kind, List<RowBuffer> elements, int... bounds) {
        RowBuffer cell = new RowBuffer();
        int start = cell.beginCell();
        boolean anyNull = elements.stream().anyMatch(element -> first(element).isNull());
        cell.putInt(bounds.length / 2).putInt(anyNull ? 1 : 0).putInt(kind.typeId());
        IntStream.of(bounds).forEach(cell::putInt);
        elements.forEach(cell::put);
        return cell.endCell(start);
    }

    /** Each row's digest, as {@code verify} takes it, in no order. */
    static List<Long> digests(List<StoredColumn> columns, List<byte[]> rows) {
        List<Column> shape = columns.stream()
                .map(column -> new Column(0, column.name(), column.type()))
                .toList();
        RowDigest digest = new RowDigest(new TableShape(new TableName("", "", true), 0, shape, List.of(), false));
        return rows.stream()
                .map(row -> digest.digest(row, 0, row.length))
                .sorted()
                .toList();
    }
}
