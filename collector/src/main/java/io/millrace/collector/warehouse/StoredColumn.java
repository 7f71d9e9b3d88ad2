package io.millrace.collector.warehouse;

import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;

/** A warehouse column, with the type of the cells that fill it. */
public record StoredColumn(String name, ColumnType type) {
    public StoredColumn(String name, Kind kind) {
        this(name, ColumnType.of(kind));
    }
}
