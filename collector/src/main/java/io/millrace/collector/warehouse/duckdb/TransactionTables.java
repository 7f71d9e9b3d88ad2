package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.HashMap;
import java.util.Map;

/** Scratch tables as temporary tables that are dropped with their transaction. They live in memory, so both are cheap. */
final class TransactionTables implements ScratchTables {
    private final Connection connection;
    private final DuckDbDialect dialect;
    private final Map<String, Table> tables = new HashMap<>();

    TransactionTables(Connection connection, DuckDbDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    @Override
    public Table empty(String name, String select) {
        Table table = tables.getOrDefault(name, ScratchTables.numbered(tables.size()));
        Sql.update(
                connection,
                "CREATE OR REPLACE TEMPORARY TABLE " + dialect.name(table) + " AS " + JdbcDialect.withoutRows(select));
        tables.put(name, table);
        return table;
    }

    @Override
    public void clear() {
        tables.values().forEach(table -> Sql.update(connection, "DROP TABLE " + dialect.name(table)));
    }

    @Override
    public void transactionEnded(boolean committed) {
        tables.clear();
    }

    @Override
    public boolean outlastTransactions() {
        return false;
    }
}
