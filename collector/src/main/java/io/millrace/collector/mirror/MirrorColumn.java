package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.proto.shape.Column;

/**
 * A source column's place in the warehouse.
 *
 * @param historyName the same as {@code name}, unless a history has a column of its own with that name
 */
public record MirrorColumn(Column source, String name, String historyName) {
    public StoredColumn stored() {
        return new StoredColumn(name, source.type());
    }

    StoredColumn storedInHistory() {
        return new StoredColumn(historyName, source.type());
    }
}
