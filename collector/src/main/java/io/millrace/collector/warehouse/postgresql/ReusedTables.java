package io.millrace.collector.warehouse.postgresql;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Scratch tables as temporary tables that last as long as the connection, since creating one writes dozens of catalog
 * rows. Only those that a transaction used are emptied at its end; {@code ON COMMIT DELETE ROWS} would truncate them all.
 */
final class ReusedTables implements ScratchTables {
    /** The server drops them all in one transaction when the connection ends, and needs a few locks for each. */
    private static final int MOST_TABLES = 512;

    /**
     * DELETE leaves the catalog alone, but nothing vacuums a temporary table, so one that has grown is truncated. The
     * planner takes a table that was never analyzed for ten pages, enough to make it scan a mirror for a single row.
     */
    private static final String EMPTY = """
            IF pg_relation_size('%1$s') > 65536 THEN TRUNCATE %1$s; ANALYZE %1$s; ELSE DELETE FROM %1$s; END IF;
            """;

    /** Columns, not the query's text, tell whether a table still fits: any session may alter what the query reads. */
    private record Shape(String name, List<String> columns) {}

    private final Connection connection;
    private final PostgresDialect dialect;
    private final Map<Shape, Table> tables = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Table> used = new LinkedHashSet<>();
    private final Set<Table> created = new HashSet<>();
    private long count;

    ReusedTables(Connection connection, PostgresDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    @Override
    public Table empty(String name, String select) {
        Shape shape = new Shape(name, Sql.call(() -> describe(select)));
        Table table = tables.get(shape);
        if (table == null) {
            table = ScratchTables.numbered(++count);
            Sql.update(connection, dialect.createTableLike(table, select) + "; ANALYZE " + dialect.name(table));
            tables.put(shape, table);
            created.add(table);
        }
        if (!used.add(table)) {
            empty(List.of(table));
        }
        return table;
    }

    @Override
    public void clear() {
        if (!used.isEmpty()) {
            empty(used);
        }
        for (Iterator<Table> leastRecent = tables.values().iterator(); tables.size() > MOST_TABLES; ) {
            Table table = leastRecent.next();
            leastRecent.remove();
            Sql.update(connection, "DROP TABLE " + dialect.name(table));
        }
    }

    @Override
    public void transactionEnded(boolean committed) {
        if (!committed) {
            tables.values().removeAll(created);
        }
        created.clear();
        used.clear();
    }

    @Override
    public boolean outlastTransactions() {
        return count > 0;
    }

    private void empty(Collection<Table> full) {
        String steps =
                full.stream().map(table -> EMPTY.formatted(dialect.name(table))).collect(joining());
        Sql.update(connection, "DO $$ BEGIN " + steps + " END $$");
    }

    private List<String> describe(String select) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(JdbcDialect.withoutRows(select))) {
            ResultSetMetaData columns = none.getMetaData();
            List<String> description = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                description.add(columns.getColumnLabel(i));
                description.add(
                        columns.getColumnTypeName(i) + " " + columns.getPrecision(i) + " " + columns.getScale(i));
            }
            return description;
        }
    }
}
