package io.millrace.collector.warehouse;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.v1.QueryPage;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Set;
import java.util.function.Consumer;

/** Cuts the result of a user's query into pages. */
public final class QueryPages {
    /** About how much text a page holds. */
    public static final int PAGE_BYTES = 256 * 1024;

    public static final int PAGE_ROWS = 1000;

    private static final Set<Integer> NUMBERS = Set.of(
            Types.TINYINT,
            Types.SMALLINT,
            Types.INTEGER,
            Types.BIGINT,
            Types.REAL,
            Types.FLOAT,
            Types.DOUBLE,
            Types.NUMERIC,
            Types.DECIMAL);

    /** Runs a query, and gives its result to the pages. */
    @FunctionalInterface
    public interface Reader {
        void read(Connection connection, QueryPages pages) throws SQLException;
    }

    private final Consumer<QueryPage> consumer;
    private final QueryPage.Builder page = QueryPage.newBuilder();
    private int width;
    private long pageBytes;

    private QueryPages(Consumer<QueryPage> consumer) {
        this.consumer = consumer;
    }

    /** Reads on a connection that is never used again, so that nothing the query did to it can reach a load. */
    public static void serve(Pool pool, Reader reader, Consumer<QueryPage> consumer) {
        QueryPages pages = new QueryPages(consumer);
        Connection connection = pool.borrow();
        try {
            Sql.run(() -> reader.read(connection, pages));
        } catch (DatabaseException e) {
            throw refusal(String.valueOf(e.getMessage()));
        } finally {
            pool.discard(connection);
        }
        pages.send();
    }

    public static UserException refusal(String reason) {
        return new UserException(
                "Cannot run the query: " + reason,
                "Give one statement that only reads, and write tables as schema.table.");
    }

    public void describe(ResultSetMetaData columns) throws SQLException {
        width = columns.getColumnCount();
        for (int i = 1; i <= width; i++) {
            // JDBC has no code for the 128-bit type of DuckDB's sums.
            boolean numeric = NUMBERS.contains(columns.getColumnType(i))
                    || columns.getColumnTypeName(i).matches("U?HUGEINT|UBIGINT");
            page.addColumns(QueryPage.Column.newBuilder()
                    .setName(columns.getColumnLabel(i))
                    .setNumeric(numeric));
        }
    }

    /** Adds the current row, whose values the driver must hold as text. Returns its size in bytes. */
    public int add(ResultSet values) throws SQLException {
        QueryPage.Row.Builder builder = QueryPage.Row.newBuilder();
        for (int i = 1; i <= width; i++) {
            String text = values.getString(i);
            builder.addValues(
                    text == null
                            ? QueryPage.Value.getDefaultInstance()
                            : QueryPage.Value.newBuilder().setText(text).build());
        }
        QueryPage.Row row = builder.build();
        if (pageBytes >= PAGE_BYTES || page.getRowsCount() >= PAGE_ROWS) {
            send();
        }
        page.addRows(row);
        pageBytes += row.getSerializedSize();
        return row.getSerializedSize();
    }

    private void send() {
        consumer.accept(page.build());
        page.clear();
        pageBytes = 0;
    }
}
