package io.millrace.collector.warehouse;

import java.util.List;
import java.util.Map;

/** A session with its dialect, and the statements that every part of a load needs. */
public record Work(Session session, Dialect dialect) {
    public String name(Table table) {
        return dialect.name(table);
    }

    public long run(String sql) {
        return session.update(sql);
    }

    public void run(List<String> statements) {
        statements.forEach(session::update);
    }

    public long count(String select) {
        return session.query("SELECT count(*) FROM (" + select + ") counted", row -> row.getLong(1))
                .get(0);
    }

    public boolean exists(Table table) {
        return !session.columns(table).isEmpty();
    }

    /** Creates a table, and its schema if that is missing. */
    public void create(Table table, List<StoredColumn> columns) {
        createLike(table, Columns.template(dialect, columns));
    }

    public void createLike(Table table, String select) {
        // CREATE SCHEMA IF NOT EXISTS needs the right to create one, even when a DBA has made it already.
        String schemas = "SELECT 1 FROM information_schema.schemata"
                + " WHERE catalog_name = current_database() AND schema_name = ?";
        if (session.query(schemas, row -> 1, table.schema()).isEmpty()) {
            run("CREATE SCHEMA IF NOT EXISTS " + dialect.quote(table.schema()));
        }
        run(dialect.createTableLike(table, select));
    }

    public void addColumn(Table table, StoredColumn column) {
        addColumn(table, column.name(), dialect.type(column.type()));
    }

    public void addColumn(Table table, String column, String type) {
        run("ALTER TABLE %s ADD COLUMN %s %s".formatted(name(table), dialect.quote(column), type));
    }

    public void renameColumn(Table table, String from, String to) {
        run("ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(name(table), dialect.quote(from), dialect.quote(to)));
    }

    /** The names and types of a query's columns. */
    public Map<String, String> types(String select) {
        return session.types(session.scratch("types", select));
    }

    /** Adds a row to a table for each row of a FROM clause, given each column's expression. */
    public long insert(Table table, Map<String, String> values, String from) {
        return run("INSERT INTO %s (%s) SELECT %s FROM %s"
                .formatted(
                        name(table),
                        new Columns(dialect, List.copyOf(values.keySet())).list(),
                        String.join(", ", values.values()),
                        from));
    }

    /** A scratch table's name in SQL, and how many rows it has. */
    public record Filled(String sql, long rows) {}

    /** Stores the rows of a query in a scratch table. */
    public Filled materialize(String name, String select) {
        Table table = session.scratch(name, select);
        long rows = run("INSERT INTO " + name(table) + " " + select);
        session.analyze(table, rows);
        return new Filled(name(table), rows);
    }
}
