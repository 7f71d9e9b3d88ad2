package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Drives a PostgreSQL source as capture would, and shows what it gives as text. */
final class PostgresCapture implements AutoCloseable {
    static final String AGENT = "shop";

    static final long PLENTY = 1 << 28;

    /** A row as people read it, and its exact bytes. */
    record Row(String text, String bytes) {}

    record Change(Op op, long transaction, long ordinal, Row row) {
        @Override
        public String toString() {
            return (op == Op.INSERT ? "+" : "-") + row.text();
        }
    }

    final TestDatabase database;
    final Source source;
    final List<String> losses = new ArrayList<>();
    private List<TableName> tables = List.of();
    byte[] mark;

    PostgresCapture() {
        this(PostgresServer.shared().newDatabase());
    }

    PostgresCapture(TestDatabase database) {
        this.database = database;
        this.source = new PostgresSource(AGENT, database.login(), SourceFixture.MAX_BACKLOG);
    }

    static TableName table(String name) {
        return new TableName("public", name, true);
    }

    /** Runs the statements, then captures every table. */
    void start(String statements) {
        database.execute(statements);
        start();
    }

    void start() {
        install();
        mark = source.restart();
    }

    void install() {
        tables = source.tables();
        source.install(tables);
    }

    int majorVersion() {
        return Integer.parseInt(database.rows("SHOW server_version_num").get(0)) / 10_000;
    }

    Step open() {
        return source.open(tables, Set.copyOf(tables));
    }

    Step.Table describe(String name) {
        try (Step step = open()) {
            return step.tables().get(table(name));
        }
    }

    /** The changes up to the end of a cut, in the order in which they were made, as in {@code +1|a}. */
    List<String> changes() {
        return cut(PLENTY).stream().map(Change::toString).toList();
    }

    List<Change> cut(long maxBytes) {
        List<Change> changes = new ArrayList<>();
        for (boolean closed = false; !closed; ) {
            closed = step(maxBytes, changes);
        }
        changes.sort(Comparator.comparingLong(Change::ordinal));
        return changes;
    }

    boolean step(long maxBytes, List<Change> changes) {
        try (Step step = open()) {
            boolean closed = readChanges(step, null, maxBytes, changes);
            commit(step);
            return closed;
        }
    }

    void commit(Step step) {
        mark = step.mark();
        step.commit();
    }

    boolean readChanges(Step step, ByteString cursor, long maxBytes, List<Change> changes) {
        Map<TableName, Step.Wanted> wanted = tables.stream()
                .collect(Collectors.toMap(Function.identity(), name -> new Step.Wanted(tables.indexOf(name), cursor)));
        return step.readChanges(wanted, maxBytes, new ChangeSink() {
            @Override
            public void change(
                    Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
                TableShape shape = step.tables().get(tables.get(table)).shape();
                changes.add(new Change(op, transaction, ordinal, row(shape, row, offset, length)));
            }

            @Override
            public void lost(int table, String cause) {
                losses.add(tables.get(table) + ": " + cause);
            }
        });
    }

    List<String> rows(String name) {
        return read(name, PLENTY).stream().map(Row::text).toList();
    }

    /** The whole table, with a step for each range. */
    List<Row> read(String name, long maxBytes) {
        List<Row> rows = new ArrayList<>();
        for (ByteString cursor = Step.START; cursor != null; ) {
            try (Step step = open()) {
                cursor = readRange(step, name, cursor, maxBytes, rows);
            }
        }
        return rows;
    }

    ByteString readRange(Step step, String name, ByteString cursor, long maxBytes, List<Row> rows) {
        TableShape shape = step.tables().get(table(name)).shape();
        return step.readRange(
                table(name), cursor, maxBytes, (row, offset, length) -> rows.add(row(shape, row, offset, length)));
    }

    @Override
    public void close() {
        source.close();
    }

    private static Row row(TableShape shape, byte[] row, int offset, int length) {
        RowReader cell = new RowReader().reset(row, offset, length);
        List<String> cells = new ArrayList<>();
        while (cell.next()) {
            cells.add(CellText.of(shape.columns().get(cells.size()).type(), cell));
        }
        assertThat(cells).hasSameSizeAs(shape.columns());
        return new Row(String.join("|", cells), HexFormat.of().formatHex(row, offset, offset + length));
    }
}
