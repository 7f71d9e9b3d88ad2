package io.millrace.collector.warehouse;

import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A session's order of work: sinks are flushed before each statement, and a transaction that failed never commits. */
public abstract class JdbcSession implements Session {
    private static final System.Logger LOG = System.getLogger(JdbcSession.class.getName());

    protected final Connection connection;
    private final Pool pool;
    private final Sinks sinks;
    private final ScratchTables scratch;
    private long transaction;
    private boolean begun;
    private boolean closed;
    private @Nullable RuntimeException failure;

    protected JdbcSession(Pool pool, Connection connection, Sinks sinks, ScratchTables scratch) {
        this.pool = pool;
        this.connection = connection;
        this.sinks = sinks;
        this.scratch = scratch;
    }

    /** Called before a transaction's first work, so that an idle session holds no snapshot. */
    protected abstract void begin() throws SQLException;

    /** Commits or rolls back. */
    protected abstract void end(boolean commit) throws SQLException;

    protected abstract void read(Table table, List<StoredColumn> columns, RowSink sink) throws SQLException;

    @Override
    public long update(String sql, @Nullable Object... parameters) {
        return afterSinks(() -> Sql.update(connection, sql, parameters));
    }

    @Override
    public <T> List<T> query(String sql, Sql.Mapper<T> mapper, @Nullable Object... parameters) {
        return afterSinks(() -> Sql.query(connection, sql, mapper, parameters));
    }

    /** Runs a query of two text columns. */
    protected final Map<String, String> pairs(String sql, Object... parameters) {
        Map<String, String> pairs = new LinkedHashMap<>();
        query(sql, row -> Map.entry(row.getString(1), row.getString(2)), parameters)
                .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
        return pairs;
    }

    @Override
    public final RowSink bulk(Table table, List<StoredColumn> columns) {
        ensureBegun();
        return guarded(table, sinks.open(table, List.copyOf(columns)));
    }

    @Override
    public final RowSink bulkIntoNew(Table table, List<StoredColumn> columns) {
        ensureBegun();
        return guarded(table, sinks.openNew(table, List.copyOf(columns)));
    }

    private RowSink guarded(Table table, RowSink sink) {
        long own = transaction;
        return (bytes, offset, length) -> {
            if (own != transaction) {
                throw new IllegalStateException("Cannot add a row to " + table + ": the sink's transaction has ended");
            }
            ensureBegun();
            try {
                sink.row(bytes, offset, length);
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        };
    }

    @Override
    public final void flush() {
        afterSinks(() -> transaction);
    }

    @Override
    public final void scan(Table table, List<StoredColumn> columns, RowSink sink) {
        afterSinks(() -> {
            read(table, columns, sink);
            return table;
        });
    }

    @Override
    public final Table scratch(String name, String select) {
        return afterSinks(() -> scratch.empty(name, select));
    }

    @Override
    public final void commit() {
        if (!begun) {
            return;
        }
        afterSinks(() -> {
            scratch.clear();
            end(true);
            return transaction;
        });
        ended(true);
    }

    @Override
    public final void rollback() {
        if (!begun) {
            return;
        }
        try {
            sinks.abandon();
            Sql.run(() -> end(false));
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
        ended(false);
    }

    @Override
    public final void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            rollback();
            if (!scratch.outlastTransactions()) {
                connection.close();
                return;
            }
        } catch (SQLException | RuntimeException e) {
            LOG.log(System.Logger.Level.DEBUG, "Discarding a warehouse connection that cannot roll back", e);
        }
        pool.discard(connection);
    }

    private <T> T afterSinks(Sql.Call<T> work) {
        ensureBegun();
        try {
            sinks.flush();
            return Sql.call(work);
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    /** Engines answer COMMIT in a failed transaction by rolling back, and report success. So the failure is kept here. */
    private void ensureBegun() {
        if (failure != null) {
            throw failure;
        }
        if (!begun) {
            Sql.run(this::begin);
            begun = true;
        }
    }

    private void ended(boolean committed) {
        scratch.transactionEnded(committed);
        transaction++;
        begun = false;
        failure = null;
    }
}
