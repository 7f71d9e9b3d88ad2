package io.millrace.collector.warehouse;

import io.millrace.proto.row.RowSink;
import java.util.List;

/** The bulk sinks of one connection. */
public interface Sinks {
    /** See {@link Session#bulk}. */
    RowSink open(Table table, List<StoredColumn> columns);

    /** See {@link Session#bulkIntoNew}. */
    default RowSink openNew(Table table, List<StoredColumn> columns) {
        return open(table, columns);
    }

    /** Puts every row in its table, and leaves the connection free for a statement. Sinks stay usable. */
    void flush();

    /** Leaves the connection free for a rollback. */
    void abandon();
}
