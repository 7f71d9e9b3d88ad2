package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.QueryPages;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user's query, in a read-only transaction. That alone would allow SET, a checkpoint, or a COPY over the database's own
 * file, so DuckDB's parser first shows that the text is one SELECT, and which functions and tables it names.
 */
final class CheckedQuery implements QueryPages.Reader {
    private static final String BEGIN = "BEGIN TRANSACTION READ ONLY";
    private static final Pattern EXPLAIN = Pattern.compile("(?i)\\s*EXPLAIN\\s+(ANALY[SZ]E\\s+)?");

    /** The others read files, change settings, or run SQL given as text. */
    private static final Set<String> TABLE_FUNCTIONS = Set.of(
            "range",
            "generate_series",
            "unnest",
            "repeat",
            "json_each",
            "json_tree",
            "pg_timezone_names",
            "duckdb_columns",
            "duckdb_constraints",
            "duckdb_databases",
            "duckdb_functions",
            "duckdb_indexes",
            "duckdb_keywords",
            "duckdb_memory",
            "duckdb_schemas",
            "duckdb_settings",
            "duckdb_tables",
            "duckdb_types",
            "duckdb_views",
            "pragma_database_size",
            "pragma_storage_info",
            "pragma_table_info",
            "pragma_version");

    private static final String STATEMENTS = """
            SELECT tree ->> 'error_type', tree ->> 'error_message', json_array_length(tree, 'statements')
            FROM (SELECT json_serialize_sql(CAST(? AS VARCHAR)) AS tree)
            """;

    private static final String NAMES = """
            SELECT value ->> 'type', lower(CASE value ->> 'type'
                WHEN 'TABLE_FUNCTION' THEN value ->> '$.function.function_name'
                WHEN 'FUNCTION' THEN value ->> 'function_name'
                ELSE concat_ws('.', nullif(value ->> 'schema_name', ''), value ->> 'table_name') END)
            FROM json_tree(json_serialize_sql(CAST(? AS VARCHAR)))
            WHERE type = 'OBJECT' AND (value ->> 'type') IN ('TABLE_FUNCTION', 'FUNCTION', 'BASE_TABLE')
            """;

    private record Parse(
            @Nullable String errorType, @Nullable String error, int statements) {}

    private record Name(String sort, String name) {}

    private final String sql;
    private final String file;

    /** @param file the name of the database's file, without its folder */
    CheckedQuery(String sql, String file) {
        this.sql = sql;
        this.file = file.toLowerCase(Locale.ROOT);
    }

    @Override
    public void read(Connection connection, QueryPages pages) throws SQLException {
        connection.setAutoCommit(true);
        Sql.update(connection, BEGIN);
        Matcher explain = EXPLAIN.matcher(sql);
        boolean explains = explain.lookingAt();
        check(connection, explains ? sql.substring(explain.end()) : sql);
        try (PreparedStatement original = connection.prepareStatement(sql)) {
            pages.describe(original.getMetaData());
            if (explains) {
                addAll(original, pages);
                return;
            }
        }
        Sql.update(connection, Streaming.ON);
        try (PreparedStatement asText =
                connection.prepareStatement("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM query(?)")) {
            asText.setString(1, sql);
            addAll(asText, pages);
        } catch (SQLException withoutCause) {
            // Computing every value again, into a result of one row, fails in the same way and says why.
            Sql.update(connection, "ROLLBACK; " + Streaming.OFF + "; " + BEGIN);
            Sql.update(connection, "SELECT max(hash(COLUMNS(*))) FROM query(?)", sql);
            throw withoutCause;
        }
    }

    private static void addAll(PreparedStatement statement, QueryPages pages) throws SQLException {
        try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                pages.add(rows);
            }
        }
    }

    private void check(Connection connection, String select) {
        Parse parse = Sql.query(
                        connection,
                        STATEMENTS,
                        row -> new Parse(row.getString(1), row.getString(2), row.getInt(3)),
                        select)
                .get(0);
        if ("parser".equals(parse.errorType())) {
            throw QueryPages.refusal(String.valueOf(parse.error()));
        }
        if (parse.statements() != 1) {
            throw QueryPages.refusal("it is not a single SELECT.");
        }
        for (Name name : Sql.query(
                connection, NAMES, row -> new Name(row.getString(1), String.valueOf(row.getString(2))), select)) {
            if (!allows(name)) {
                throw QueryPages.refusal(name.name() + " can reach beyond the warehouse's tables.");
            }
        }
    }

    /** DuckDB opens a table name that looks like a file. Closing its own file again would release the process's lock. */
    private boolean allows(Name name) {
        return switch (name.sort()) {
            case "TABLE_FUNCTION" -> TABLE_FUNCTIONS.contains(name.name());
            case "FUNCTION" -> !name.name().equals("json_serialize_plan");
            default -> !(file.contains(".") && name.name().endsWith(file));
        };
    }
}
