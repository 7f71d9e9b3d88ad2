package io.millrace.collector.warehouse.postgresql;

import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Sinks;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * Shares a connection's one COPY among sinks. The sink that has it streams, so the server works while rows are being
 * made. The others collect rows until it is worth taking over.
 */
final class CopySinks implements Sinks {
    /** Each write is a protocol message and a system call. */
    private static final int WRITE_BYTES = 128 * 1024;

    private static final int TAKE_OVER_BYTES = 4 * 1024 * 1024;
    private static final int MOST_HELD_BYTES = 16 * 1024 * 1024;

    private record Stream(Sink sink, Table landing, CopyIn copy) {}

    private final Connection connection;
    private final PostgresDialect dialect;
    private final ScratchTables scratch;
    private final Set<Sink> holding = new LinkedHashSet<>();
    private long heldBytes;
    private @Nullable Stream stream;

    CopySinks(Connection connection, PostgresDialect dialect, ScratchTables scratch) {
        this.connection = connection;
        this.dialect = dialect;
        this.scratch = scratch;
    }

    @Override
    public RowSink open(Table table, List<StoredColumn> columns) {
        return new Sink(table, columns, false);
    }

    /** Frozen rows need no second write, by the index build or by a vacuum. */
    @Override
    public RowSink openNew(Table table, List<StoredColumn> columns) {
        return new Sink(table, columns, !dialect.needsCarrier(columns));
    }

    @Override
    public void flush() {
        Sql.run(() -> {
            finish();
            while (!holding.isEmpty()) {
                write(holding.iterator().next());
                finish();
            }
        });
    }

    @Override
    public void abandon() {
        holding.forEach(sink -> sink.rows.release());
        holding.clear();
        heldBytes = 0;
        Stream open = stream;
        stream = null;
        if (open != null && open.copy().isActive()) {
            Sql.run(open.copy()::cancelCopy);
        }
    }

    private void write(Sink sink) throws SQLException {
        if (stream == null || stream.sink() != sink) {
            finish();
            Table landing = dialect.needsCarrier(sink.columns)
                    ? scratch.empty(CopySinks.class.getName(), dialect.selectCarriers(sink.columns))
                    : sink.table;
            String target = dialect.name(landing) + " (" + dialect.names(sink.columns) + ")";
            stream = new Stream(sink, landing, BinaryCopy.start(connection, target, sink.frozen));
        }
        send(stream);
    }

    private void send(Stream open) throws SQLException {
        RowBuffer rows = open.sink().rows;
        if (holding.remove(open.sink())) {
            open.copy().writeToCopy(rows.array(), 0, rows.size());
            heldBytes -= rows.size();
            rows.clear();
        }
    }

    private void finish() throws SQLException {
        Stream open = stream;
        if (open == null) {
            return;
        }
        Sink sink = open.sink();
        send(open);
        sink.rows.release();
        BinaryCopy.finish(open.copy());
        stream = null;
        if (!open.landing().equals(sink.table)) {
            Sql.update(connection, dialect.insertCarried(sink.table, sink.columns, open.landing()));
        }
    }

    private final class Sink implements RowSink {
        private final Table table;
        private final boolean frozen;
        private final List<StoredColumn> columns;
        private final RowBuffer rows = new RowBuffer();

        Sink(Table table, List<StoredColumn> columns, boolean frozen) {
            this.frozen = frozen;
            this.table = table;
            this.columns = columns;
        }

        @Override
        public void row(byte[] bytes, int offset, int length) {
            if (rows.size() == 0) {
                holding.add(this);
            }
            rows.putShort(columns.size()).put(bytes, offset, length);
            heldBytes += Short.BYTES + length;
            if (rows.size() >= (stream == null || stream.sink() == this ? WRITE_BYTES : TAKE_OVER_BYTES)) {
                Sql.run(() -> write(this));
            } else if (heldBytes >= MOST_HELD_BYTES) {
                flush();
            }
        }
    }
}
