package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.JdbcSession;
import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection to DuckDB. Its statements see the database as it was at the first of their transaction. */
final class DuckDbSession extends JdbcSession {
    /** The driver gives no SQLSTATE. */
    private static final Pattern DUPLICATE_KEY =
            Pattern.compile("violates (primary key|unique) constraint|PRIMARY KEY or UNIQUE constraint violation");

    private static final String REPLACE_ROWS = "SET SESSION force_update_to_del_and_insert = ";

    private static final Pattern REFUSAL = Pattern.compile(
            "(Binder|Parser|Catalog|Conversion|Constraint|Invalid Input|Out of Range|Not implemented|Mismatch Type|Permission) Error");

    private final DuckDbDialect dialect;
    private boolean open;

    DuckDbSession(Pool pool, Connection connection, DuckDbDialect dialect, ScratchTables scratch) {
        super(pool, connection, new AppenderSinks(connection, dialect, scratch), scratch);
        this.dialect = dialect;
    }

    @Override
    protected void begin() {
        Sql.update(connection, "BEGIN");
        open = true;
    }

    /** A commit that fails ends the transaction too, and DuckDB refuses to roll back when there is none. */
    @Override
    protected void end(boolean commit) {
        if (open) {
            open = false;
            Sql.update(connection, commit ? "COMMIT" : "ROLLBACK; " + Streaming.OFF + "; " + REPLACE_ROWS + false);
        }
    }

    @Override
    protected void read(Table table, List<StoredColumn> columns, RowSink sink) throws SQLException {
        Sql.update(connection, Streaming.ON);
        TableScan.read(connection, dialect, table, columns, sink);
        Sql.update(connection, Streaming.OFF);
    }

    /** Other updates stay in place, since a bookkeeping row that every load replaced would leave a dead one each time. */
    @Override
    public long update(String sql, @Nullable Object... parameters) {
        if (!sql.startsWith(DuckDbDialect.REPLACING)) {
            return super.update(sql, parameters);
        }
        super.update(REPLACE_ROWS + true);
        long changed = super.update(sql, parameters);
        super.update(REPLACE_ROWS + false);
        return changed;
    }

    @Override
    public <T> List<T> query(String sql, Sql.Mapper<T> mapper, @Nullable Object... parameters) {
        return super.query(sql, row -> mapper.map(ExactInstants.of(row)), parameters);
    }

    @Override
    public void analyze(Table table, long rows) {
        // DuckDB keeps its counts as rows are added.
    }

    @Override
    public Map<String, String> types(Table table) {
        return pairs("""
                SELECT column_name, data_type FROM duckdb_columns()
                WHERE database_name = ? AND lower(schema_name) = lower(?) AND lower(table_name) = lower(?)
                ORDER BY column_index
                """, dialect.catalog(table), dialect.schema(table), table.name());
    }

    @Override
    public boolean isRefusal(DatabaseException failure) {
        return REFUSAL.matcher(String.valueOf(failure.getMessage())).lookingAt();
    }

    @Override
    public boolean isDuplicateKey(DatabaseException failure) {
        return DUPLICATE_KEY.matcher(String.valueOf(failure.getMessage())).find();
    }

    @Override
    public boolean isBadValue(DatabaseException failure) {
        return Stream.of("Conversion Error", "Out of Range Error", "Invalid Input Error")
                .anyMatch(String.valueOf(failure.getMessage())::startsWith);
    }

    @Override
    public boolean hasRole(String name) {
        return false;
    }

    /** DuckDB keeps only a view's text, and would let the column go and break it. */
    @Override
    public boolean isInView(Table table, String column) {
        return !query("""
                SELECT 1 FROM duckdb_views()
                WHERE NOT internal AND contains(lower(sql), lower(?)) AND (contains(lower(sql), lower(?)) OR contains(sql, '*'))
                """, row -> 1, table.name(), column).isEmpty();
    }
}
