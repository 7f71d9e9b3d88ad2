package io.millrace.proto.shape;

import io.millrace.v1.Shape;
import java.util.List;

/**
 * The columns of a table's rows, in cell order.
 *
 * @param lineage column ids can be compared only between shapes of one lineage; 0 if they never can
 * @param key places in {@code columns} of the key, whose cells are never NULL or misfit; empty for a bag of rows
 * @param keyDeferred whether two rows can share a key until a transaction commits
 */
public record TableShape(TableName name, long lineage, List<Column> columns, List<Integer> key, boolean keyDeferred) {
    /** More than any source allows. */
    private static final int MOST_COLUMNS = 32_767;

    public TableShape {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        int width = columns.size();
        if (width > MOST_COLUMNS
                || key.stream()
                                .filter(place -> place >= 0 && place < width)
                                .distinct()
                                .count()
                        < key.size()) {
            throw new IllegalArgumentException(name + " has too many columns, or a key that is not among them");
        }
    }

    public boolean isBag() {
        return key.isEmpty();
    }

    public List<ColumnType> types() {
        return columns.stream().map(Column::type).toList();
    }

    public static TableShape from(Shape message) {
        List<Column> columns = message.getColumnsList().stream()
                .map(column -> new Column(
                        column.getId(),
                        column.getName(),
                        new ColumnType(
                                Kind.valueOf(column.getKind()),
                                column.getPrecision(),
                                column.getScale(),
                                column.getNativeName(),
                                column.getArray())))
                .toList();
        TableName name = new TableName(message.getSchema(), message.getName(), message.getInDefaultSchema());
        return new TableShape(name, message.getLineage(), columns, message.getKeyList(), message.getKeyDeferred());
    }

    public Shape toMessage() {
        Shape.Builder message = Shape.newBuilder()
                .setSchema(name.schema())
                .setName(name.name())
                .setInDefaultSchema(name.inDefaultSchema())
                .setLineage(lineage)
                .addAllKey(key)
                .setKeyDeferred(keyDeferred);
        for (Column column : columns) {
            message.addColumnsBuilder()
                    .setId(column.id())
                    .setName(column.name())
                    .setKind(column.type().kind().name())
                    .setPrecision(column.type().precision())
                    .setScale(column.type().scale())
                    .setNativeName(column.type().nativeName())
                    .setArray(column.type().array());
        }
        return message.build();
    }
}
