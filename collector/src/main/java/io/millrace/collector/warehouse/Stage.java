package io.millrace.collector.warehouse;

import io.millrace.proto.row.RowSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scratch table filled in bulk. It is made only when it gets its first row. */
public final class Stage implements RowSink {
    private final Work work;
    private final String name;
    private final List<StoredColumn> columns;
    private @Nullable Table table;
    private @Nullable RowSink sink;
    private long rows;
    private long analyzedRows;

    public Stage(Work work, String name, List<StoredColumn> columns) {
        this.work = work;
        this.name = name;
        this.columns = columns;
    }

    @Override
    public void row(byte[] bytes, int offset, int length) {
        if (sink == null) {
            sink = work.session().bulk(made(), columns);
        }
        sink.row(bytes, offset, length);
        rows++;
    }

    /** Adds the rows of a query. */
    public void insert(String select) {
        rows += work.run("INSERT INTO " + work.name(made()) + " " + select);
    }

    public long rows() {
        return rows;
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    /** The table, ready to be queried. */
    public Table table() {
        Table filled = made();
        if (analyzedRows != rows) {
            work.session().analyze(filled, rows);
            analyzedRows = rows;
        }
        return filled;
    }

    /** The name of {@link #table} in SQL. */
    public String sql() {
        return work.name(table());
    }

    private Table made() {
        if (table == null) {
            table = work.session().scratch(name, Columns.template(work.dialect(), columns));
        }
        return table;
    }
}
