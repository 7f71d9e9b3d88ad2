package io.millrace.warehouse;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.v1.QueryPage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A warehouse under test, with an open session and a schema of the test's own. */
record Bench(Warehouse warehouse, Session session, String schema) {
    Dialect dialect() {
        return warehouse.dialect();
    }

    String name(Table table) {
        return dialect().name(table);
    }

    Table create(String name, StoredColumn... columns) {
        return create(name, List.of(columns));
    }

    Table create(String name, List<StoredColumn> columns) {
        Table table = new Table(schema, name);
        String definitions = columns.stream()
                .map(column -> dialect().quote(column.name()) + " " + dialect().type(column.type()))
                .collect(joining(", "));
        session.update("CREATE TABLE IF NOT EXISTS " + name(table) + " (" + definitions + ")");
        return table;
    }

    /** A table of {@code id} and {@code note}, holding the rows of a VALUES list. */
    Table notes(String name, String values) {
        Table table = create(name, Cells.NOTE);
        session.update("INSERT INTO " + name(table) + " VALUES " + values);
        return table;
    }

    /** A query's rows, with {@code |} between columns. Each {@code %s} is one of the tables. */
    List<String> rows(String sql, Table... tables) {
        return session.query(sql.formatted(Stream.of(tables).map(this::name).toArray()), row -> {
            StringJoiner text = new StringJoiner("|");
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                text.add(Objects.requireNonNullElse(row.getString(i), "NULL"));
            }
            return text.toString();
        });
    }

    boolean holds(String condition) {
        return session.query("SELECT CASE WHEN " + condition + " THEN 1 ELSE 0 END", row -> row.getInt(1))
                .equals(List.of(1));
    }

    List<byte[]> scan(Table table, List<StoredColumn> columns) {
        List<byte[]> rows = new ArrayList<>();
        session.scan(
                table,
                columns,
                (bytes, offset, length) -> rows.add(Arrays.copyOfRange(bytes, offset, offset + length)));
        return rows;
    }

    /** The same schema through a second session, which the caller closes. */
    Bench through(Session other) {
        return new Bench(warehouse, other, schema);
    }

    List<QueryPage> pages(String sql) {
        List<QueryPage> pages = new ArrayList<>();
        warehouse.query(sql, pages::add);
        return pages;
    }

    /** The rows of a user's query, as {@link #rows} gives them. */
    List<String> answer(String sql) {
        return pages(sql).stream()
                .flatMap(page -> page.getRowsList().stream())
                .map(row -> row.getValuesList().stream()
                        .map(value -> value.hasText() ? value.getText() : "NULL")
                        .collect(joining("|")))
                .toList();
    }
}
