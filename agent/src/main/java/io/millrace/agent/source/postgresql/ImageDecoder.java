package io.millrace.agent.source.postgresql;

import static java.util.Objects.requireNonNull;

import io.millrace.agent.source.postgresql.Description.Attribute;
import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one relation's recorded images into rows of its table's shape. Overwrites the image. */
final class ImageDecoder {
    /** Working space, which all decoders of a step share. */
    static final class Space {
        private final RowBuffer parsed = new RowBuffer();
        private final RowBuffer ordered = new RowBuffer();
        private final RowReader cell = new RowReader();
        private final RowReader element = new RowReader();
        private final QuotedText field = new QuotedText();
        private final TextCells textCells = new TextCells();
        private final BinaryArrays arrays = new BinaryArrays();
    }

    private final Space space;
    private final int[] typeIds;

    /** For each field of an image; null for one that is not in the shape. */
    private final @Nullable ValueType[] values;

    /** For each column of the shape, its field. */
    private final int[] fields;

    private final int[] inspectedFields;
    private final int[] cellStarts;
    private final boolean inShapeOrder;
    private final boolean binary;

    ImageDecoder(Description table, Relation relation, Space space) {
        this.space = space;
        List<String> names = relation.attributes().stream().map(Attribute::name).toList();
        typeIds = relation.attributes().stream()
                .mapToInt(attribute -> (int) attribute.type())
                .toArray();
        fields = table.shape().columns().stream()
                .mapToInt(column -> names.indexOf(column.name()))
                .toArray();
        values = new ValueType[names.size()];
        for (int place = 0; place < fields.length; place++) {
            values[fields[place]] = table.values().get(place);
        }
        inspectedFields = IntStream.range(0, fields.length)
                .filter(place -> table.values().get(place).type().array()
                        || table.values().get(place).labels() != null)
                .map(place -> fields[place])
                .toArray();
        cellStarts = new int[names.size() + 1];
        inShapeOrder = Arrays.equals(fields, IntStream.range(0, names.size()).toArray());
        binary = table.recorder() == Recorder.BINARY;
    }

    /** Passes the row on, or throws {@link UndecodableException}. */
    void decode(byte[] image, int offset, int length, RowSink sink) {
        byte[] cells = image;
        if (image[offset] == '(') {
            cells = parse(image, offset, offset + length);
        } else {
            dropTypeIds(image, offset);
        }
        for (int field : inspectedFields) {
            inspect(requireNonNull(values[field]), cells, field);
        }
        if (inShapeOrder) {
            sink.row(cells, cellStarts[0], cellStarts[typeIds.length] - cellStarts[0]);
            return;
        }
        space.ordered.clear();
        for (int field : fields) {
            space.ordered.put(cells, cellStarts[field], cellStarts[field + 1] - cellStarts[field]);
        }
        sink.row(space.ordered);
    }

    /** A binary image is a count of fields, then a type id and a cell for each. */
    private void dropTypeIds(byte[] image, int offset) {
        if (!binary || BigEndian.getInt(image, offset) != typeIds.length) {
            throw UndecodableException.otherColumns();
        }
        int at = offset + 4;
        int written = offset;
        for (int field = 0; field < typeIds.length; field++) {
            if (BigEndian.getInt(image, at) != typeIds[field]) {
                throw UndecodableException.otherColumns();
            }
            int size = 4 + Math.max(0, BigEndian.getInt(image, at + 4));
            System.arraycopy(image, at + 4, image, written, size);
            cellStarts[field] = written;
            written += size;
            at += 4 + size;
        }
        cellStarts[typeIds.length] = written;
    }

    private byte[] parse(byte[] image, int from, int to) {
        RowBuffer row = space.parsed.clear();
        int at = typeIds.length == 0 ? from + 1 : from;
        try {
            for (int field = 0; field < typeIds.length; field++) {
                cellStarts[field] = row.size();
                if (image[at] == ')') {
                    throw UndecodableException.otherColumns();
                }
                int start = at + 1;
                at = space.field.read(image, start, (byte) ',', (byte) ')');
                ValueType value = values[field];
                if (at == start || value == null) {
                    row.nullCell();
                } else {
                    space.textCells.write(value, image, start, space.field.end(), row);
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException | ArithmeticException e) {
            throw UndecodableException.otherColumns();
        }
        if (at != to - 1) {
            throw UndecodableException.otherColumns();
        }
        cellStarts[typeIds.length] = row.size();
        return row.array();
    }

    private void inspect(ValueType value, byte[] cells, int field) {
        RowReader cell = space.cell.reset(cells, cellStarts[field], cellStarts[field + 1] - cellStarts[field]);
        if (!cell.next() || cell.isNull()) {
            return;
        }
        Labels labels = value.labels();
        if (value.type().array()) {
            space.arrays.mend(value.type().kind(), cell);
            RowReader element = ArrayCell.elements(cell, space.element);
            while (labels != null && element.next()) {
                if (element.hasValue()) {
                    labels.require(cells, element.offset(), element.offset() + element.length());
                }
            }
        } else if (labels != null) {
            labels.require(cells, cell.offset(), cell.offset() + cell.length());
        }
    }
}
