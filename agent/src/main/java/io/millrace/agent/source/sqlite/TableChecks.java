package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.sqlite.SqliteTable.Field;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Refuses a table before its triggers can harm the application. */
final class TableChecks {
    /** SQLite's usual limit is 2,000, and a bag's suspects take three more than the table. */
    private static final int MOST_BAG_COLUMNS = 1997;

    private TableChecks() {}

    static void requireCapturable(Connection connection, Layout layout) {
        SqliteTable table = layout.table();
        if (table.locator().isEmpty()) {
            throw refusal(table, "it has no primary key, and its columns hide the rowid", null);
        }
        if (layout.bag() && table.columns().size() > MOST_BAG_COLUMNS) {
            throw refusal(table, "it has no primary key, and over " + MOST_BAG_COLUMNS + " columns", null);
        }
        try {
            compile(connection, "SELECT * " + RowSql.from(table));
        } catch (DatabaseException e) {
            throw refusal(table, "only its application can read it: " + e.getMessage(), e);
        }
    }

    /** False if writes need a function or collation that only the application has. */
    static boolean isWritable(Connection connection, SqliteTable table) {
        try {
            compileWrites(connection, table);
            return true;
        } catch (DatabaseException e) {
            return false;
        }
    }

    /** SQLite looks into a trigger only when it compiles a statement that fires it. */
    static void requireStillWritable(Connection connection, SqliteTable table) {
        try {
            compileWrites(connection, table);
        } catch (DatabaseException e) {
            throw refusal(table, "triggers would make its writes fail: " + e.getMessage(), e);
        }
    }

    private static void compileWrites(Connection connection, SqliteTable table) {
        String name = Sql.quote(table.name());
        Field stored = table.columns().stream()
                .filter(column -> !column.generated())
                .findFirst()
                .orElseThrow();
        compile(connection, "INSERT INTO " + name + " DEFAULT VALUES");
        compile(connection, "UPDATE " + name + " SET " + Sql.quote(stored.name()) + " = NULL");
        compile(connection, "DELETE FROM " + name);
    }

    private static void compile(Connection connection, String sql) {
        Sql.run(() -> connection.prepareStatement(sql).close());
    }

    private static UserException refusal(SqliteTable table, String reason, @Nullable Throwable cause) {
        return new UserException(
                "Cannot capture " + table.name() + ": " + reason + ".",
                "Give the table capture: none in agent.yaml.",
                cause);
    }
}
