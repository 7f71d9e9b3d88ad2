package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Sinks;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Sinks that each have an appender, from their first row until the next statement, which may alter their table. */
final class AppenderSinks implements Sinks {
    /** An appender flushes by its count of rows, however large they are. */
    private static final int MOST_HELD_BYTES = 16 * 1024 * 1024;

    private final Connection connection;
    private final DuckDbDialect dialect;
    private final ScratchTables scratch;
    private final List<Run> runs = new ArrayList<>();
    private long heldBytes;

    AppenderSinks(Connection connection, DuckDbDialect dialect, ScratchTables scratch) {
        this.connection = connection;
        this.dialect = dialect;
        this.scratch = scratch;
    }

    @Override
    public RowSink open(Table table, List<StoredColumn> columns) {
        return new RowSink() {
            private @Nullable Run run;

            @Override
            public void row(byte[] bytes, int offset, int length) {
                try {
                    if (run == null || run.appender.isClosed()) {
                        run = new Run(table, columns);
                        runs.add(run);
                    }
                    run.append(bytes, offset, length);
                } catch (SQLException e) {
                    throw new DatabaseException(e);
                }
                heldBytes += length;
                if (heldBytes >= MOST_HELD_BYTES) {
                    flush();
                }
            }
        };
    }

    @Override
    public void flush() {
        for (Run run : runs) {
            Sql.run(run::finish);
        }
        abandon();
    }

    /** Closing writes what an appender holds, but within the transaction that is about to roll back. */
    @Override
    public void abandon() {
        for (Run run : runs) {
            Sql.run(run.appender::close);
        }
        runs.clear();
        heldBytes = 0;
    }

    /** One appender's rows. It takes every column of its table, in the table's order. */
    private final class Run {
        private final Table table;
        private final List<StoredColumn> columns;
        private final Table landing;
        private final DuckDBAppender appender;
        private final CellAppender[] writers;

        /** For each column of the landing table, its place in a row, or -1. */
        private final int[] places;

        private final int[] starts;
        private final RowReader cell = new RowReader();

        Run(Table table, List<StoredColumn> columns) throws SQLException {
            this.table = table;
            this.columns = columns;
            Optional<int[]> direct = dialect.needsCarrier(columns) ? Optional.empty() : places(table);
            landing = direct.isPresent()
                    ? table
                    : scratch.empty(AppenderSinks.class.getName() + runs.size(), dialect.selectCarriers(columns));
            places = direct.orElseGet(() -> IntStream.range(0, columns.size()).toArray());
            writers = columns.stream()
                    .map(column -> new CellAppender(column.type()))
                    .toArray(CellAppender[]::new);
            starts = new int[columns.size() + 1];
            appender = connection
                    .unwrap(DuckDBConnection.class)
                    .createAppender(dialect.catalog(landing), dialect.schema(landing), landing.name());
            // A session has one thread at a time, but not always the same one.
            appender.unsafeBreakThreadConfinement();
        }

        void append(byte[] bytes, int offset, int length) throws SQLException {
            cell.reset(bytes, offset, length);
            starts[0] = offset;
            int count = 0;
            while (count < writers.length && cell.next() && !cell.isMisfit()) {
                starts[++count] = cell.offset() + cell.length();
            }
            if (count != writers.length || starts[count] != offset + length) {
                throw new IllegalArgumentException("Invalid row for " + table + ": its cells do not match the columns");
            }
            appender.beginRow();
            for (int place : places) {
                if (place < 0) {
                    appender.appendNull();
                } else {
                    cell.reset(bytes, starts[place], starts[place + 1] - starts[place])
                            .next();
                    writers[place].append(cell, appender);
                }
            }
            appender.endRow();
        }

        /** Closing alone would hide a failure to write. */
        void finish() throws SQLException {
            appender.flush();
            if (!landing.equals(table)) {
                Sql.update(connection, dialect.insertCarried(table, columns, landing));
            }
        }

        /** Empty if the appender cannot write these columns straight to the table. */
        private Optional<int[]> places(Table target) throws SQLException {
            List<String> names = columns.stream().map(StoredColumn::name).toList();
            try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + dialect.name(target))) {
                ResultSetMetaData actual = all.getMetaData();
                int[] found = new int[actual.getColumnCount()];
                int matched = 0;
                for (int i = 0; i < found.length; i++) {
                    found[i] = names.indexOf(actual.getColumnLabel(i + 1));
                    String type = actual.getColumnTypeName(i + 1).replace(" WITH TIME ZONE", "TZ");
                    // The appender does not rescale a decimal, and refuses a table that has an interval anywhere.
                    if (found[i] < 0
                            ? type.contains("INTERVAL")
                            : !type.equals(dialect.type(columns.get(found[i]).type()))) {
                        return Optional.empty();
                    }
                    matched += found[i] < 0 ? 0 : 1;
                }
                return matched == names.size() ? Optional.of(found) : Optional.empty();
            }
        }
    }
}
