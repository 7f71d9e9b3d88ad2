package io.millrace.collector.warehouse;

import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowSink;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection, always within a transaction, for one thread at a time. Every statement sees the rows given to its
 * {@link #bulk} sinks before it.
 */
public interface Session extends AutoCloseable {
    /** Returns the number of rows changed. Parameters are strings, numbers, byte arrays, offset date-times or null. */
    long update(String sql, @Nullable Object... parameters);

    <T> List<T> query(String sql, Sql.Mapper<T> mapper, @Nullable Object... parameters);

    /**
     * A sink that adds rows to a table through the engine's bulk interface, in bounded memory. Several may be in use at
     * once, with statements between their rows. It lasts until the transaction ends. A failure may surface in any later
     * call of the session.
     *
     * @param columns those that the rows hold, in any order; the table's other columns get NULL. No cell is a misfit, or
     *     one that {@link Dialect#limit} refuses
     */
    RowSink bulk(Table table, List<StoredColumn> columns);

    /** As {@link #bulk}, for a table that this transaction created, which an engine may fill with less work. */
    RowSink bulkIntoNew(Table table, List<StoredColumn> columns);

    /** Sends the rows that sinks still hold, so that their failure is known now. */
    void flush();

    /** Reads a whole table back as cells, in bounded memory. The sink must not use this session. */
    void scan(Table table, List<StoredColumn> columns, RowSink sink);

    /**
     * An empty table private to this session, with the columns of {@code select}, which is not run. Its rows last until
     * the transaction ends or the name is asked for again. Asking again with the same text is cheap, and leaves nothing
     * to grow in the catalog.
     */
    Table scratch(String name, String select);

    /**
     * Runs statements that look up about this many rows in indexed tables, telling the engine to use those indexes. For
     * sorted keys that is quicker than the scan that a planner would choose, and its cost never follows the table's size.
     */
    default void lookingUp(long rows, Runnable statements) {
        statements.run();
    }

    /** Runs statements that alter a table. Where readers would queue behind them, they soon give up waiting for its lock. */
    default void altering(Runnable statements) {
        statements.run();
    }

    /** Whether {@link #altering} gave up. */
    default boolean isBusy(DatabaseException failure) {
        return false;
    }

    /** For the rest of the transaction, has users' constraints checked by each statement, and not at the commit. */
    default void checkAtOnce() {}

    /** Lets the planner know how large a scratch or newly filled table is, where the engine needs telling. */
    void analyze(Table table, long rows);

    /** The names of a table's columns in order, or none if there is no such table or view. */
    default List<String> columns(Table table) {
        return List.copyOf(types(table).keySet());
    }

    /** Each of a table's columns, in order, with its type as the engine would write it. */
    Map<String, String> types(Table table);

    /** Whether the statement itself or a value in it was at fault, and not the server or the connection. */
    boolean isRefusal(DatabaseException failure);

    /** Whether an expression could not be computed for some row's values. */
    boolean isBadValue(DatabaseException failure);

    boolean hasRole(String name);

    /** Whether a user's view may depend on a column. */
    boolean isInView(Table table, String column);

    /** Whether the failure means that a row's key was already taken. */
    boolean isDuplicateKey(DatabaseException failure);

    /** Commits durably. If this throws, the outcome is unknown. */
    void commit();

    /** Abandons the transaction, and rows that sinks still hold. */
    void rollback();

    /** Rolls back, and never throws. */
    @Override
    void close();
}
