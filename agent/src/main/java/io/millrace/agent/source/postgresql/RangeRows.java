package io.millrace.agent.source.postgresql;

import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import java.util.ArrayList;
import java.util.List;

/** The select list that reads a table's rows, and the way from its results to rows of the table's shape. */
final class RangeRows implements RowSink {
    private final ValueType[] values;
    private final boolean[] asText;
    private final boolean anyText;
    private final boolean anyArray;
    private final List<String> selected = new ArrayList<>();
    private final RowSink sink;
    private final RowReader cell = new RowReader();
    private final RowBuffer row = new RowBuffer();
    private final TextCells textCells = new TextCells();
    private final BinaryArrays arrays = new BinaryArrays();

    RangeRows(Description table, RowSink sink) {
        this.sink = sink;
        values = table.values().toArray(ValueType[]::new);
        asText = new boolean[values.length];
        anyText = table.recorder() == Recorder.TEXT;
        anyArray = table.values().stream().anyMatch(value -> value.type().array());
        for (int place = 0; place < values.length; place++) {
            String column = Sql.quote(table.shape().columns().get(place).name());
            asText[place] = anyText && !values[place].binaryBesideText();
            selected.add(asText[place] ? SqlText.outputText(column) : column);
        }
    }

    String selectList() {
        return String.join(", ", selected);
    }

    @Override
    public void row(byte[] bytes, int offset, int length) {
        if (anyArray) {
            mendArrays(bytes, offset, length);
        }
        if (!anyText) {
            sink.row(bytes, offset, length);
            return;
        }
        row.clear();
        cell.reset(bytes, offset, length);
        for (int place = 0; cell.next(); place++) {
            if (asText[place] && cell.hasValue()) {
                textCells.write(values[place], bytes, cell.offset(), cell.offset() + cell.length(), row);
            } else {
                row.cell(cell);
            }
        }
        sink.row(row);
    }

    private void mendArrays(byte[] bytes, int offset, int length) {
        cell.reset(bytes, offset, length);
        for (int place = 0; cell.next(); place++) {
            if (values[place].type().array() && !asText[place] && cell.hasValue()) {
                arrays.mend(values[place].type().kind(), cell);
            }
        }
    }
}
