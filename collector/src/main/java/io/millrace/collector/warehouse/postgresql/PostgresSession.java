package io.millrace.collector.warehouse.postgresql;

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
import java.util.stream.Stream;

/** One connection to PostgreSQL. */
final class PostgresSession extends JdbcSession {
    /** Below this, the planner's guess from a table's pages is good enough. */
    private static final long ROWS_WORTH_ANALYZING = 2000;

    /** Unsupported, cardinality, data, constraint, dependent object, syntax or access, program limit, and raised. */
    private static final List<String> REFUSALS = List.of("0A", "21", "22", "23", "2B", "42", "54", "P0");

    private static final String UNIQUE_VIOLATION = "23505";

    private final PostgresDialect dialect;
    private final String zone;

    /** @param zone the session's time zone, as SQL */
    PostgresSession(Pool pool, Connection connection, PostgresDialect dialect, ScratchTables scratch, String zone) {
        super(pool, connection, new CopySinks(connection, dialect, scratch), scratch);
        this.dialect = dialect;
        this.zone = zone;
    }

    @Override
    protected void begin() {
        // The driver sends BEGIN with the first statement, which saves a round trip.
    }

    @Override
    protected void end(boolean commit) throws SQLException {
        if (commit) {
            connection.commit();
        } else {
            connection.rollback();
        }
    }

    /** Sources print ranges of instants in UTC. */
    @Override
    protected void read(Table table, List<StoredColumn> columns, RowSink sink) throws SQLException {
        Sql.update(connection, "SET LOCAL TIME ZONE 'UTC'");
        BinaryCopy.read(connection, dialect.select(table, columns, PostgresTypes::toCarrier), sink);
        Sql.update(connection, "SET LOCAL TIME ZONE " + zone);
    }

    @Override
    public void analyze(Table table, long rows) {
        if (rows >= ROWS_WORTH_ANALYZING) {
            update("ANALYZE (SKIP_LOCKED) " + dialect.name(table));
        }
    }

    @Override
    public Map<String, String> types(Table table) {
        return pairs("""
                SELECT a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod)
                FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
                WHERE c.oid = to_regclass(?) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
                  AND a.attnum > 0 AND NOT a.attisdropped
                ORDER BY a.attnum
                """, dialect.name(table));
    }

    @Override
    public boolean isRefusal(DatabaseException failure) {
        return REFUSALS.stream().anyMatch(failure.state()::startsWith);
    }

    @Override
    public boolean isDuplicateKey(DatabaseException failure) {
        return failure.state().equals(UNIQUE_VIOLATION);
    }

    @Override
    public boolean isBadValue(DatabaseException failure) {
        return Stream.of("21", "22", "P0001").anyMatch(failure.state()::startsWith);
    }

    @Override
    public boolean hasRole(String name) {
        return !query("SELECT 1 FROM pg_catalog.pg_roles WHERE rolname = ?", row -> 1, name)
                .isEmpty();
    }

    @Override
    public boolean isInView(Table table, String column) {
        return !query("""
                SELECT 1 FROM pg_catalog.pg_depend JOIN pg_catalog.pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                WHERE classid = 'pg_catalog.pg_rewrite'::regclass AND refobjid = to_regclass(?) AND attname = ?
                """, row -> 1, dialect.name(table), column).isEmpty();
    }

    @Override
    public void lookingUp(long rows, Runnable statements) {
        if (rows < ROWS_WORTH_ANALYZING) {
            statements.run();
            return;
        }
        update("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL enable_seqscan = off");
        statements.run();
        update(
                "SET LOCAL enable_hashjoin = DEFAULT; SET LOCAL enable_mergejoin = DEFAULT; SET LOCAL enable_seqscan = DEFAULT");
    }

    /** It waits longer than autovacuum takes to give way. */
    @Override
    public void altering(Runnable statements) {
        update("SET LOCAL lock_timeout = '2s'");
        statements.run();
        update("SET LOCAL lock_timeout = DEFAULT");
    }

    @Override
    public boolean isBusy(DatabaseException failure) {
        return failure.state().equals("55P03");
    }

    @Override
    public void checkAtOnce() {
        update("SET CONSTRAINTS ALL IMMEDIATE");
    }
}
