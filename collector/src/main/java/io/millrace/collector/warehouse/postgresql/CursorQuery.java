package io.millrace.collector.warehouse.postgresql;

import io.millrace.collector.warehouse.QueryPages;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A user's query, as a cursor in a read-only transaction that is never committed. The text travels as a value, so it is
 * the server that refuses a second statement, and any that returns no rows, such as COPY, SET or COMMIT.
 */
final class CursorQuery implements QueryPages.Reader {
    /** A superuser's rights reach the server's files, so they are set aside. */
    private static final String OPEN = """
            DO $$
            DECLARE result refcursor := 'millrace_query';
            BEGIN
              IF current_setting('is_superuser')::boolean THEN SET LOCAL ROLE pg_read_all_data; END IF;
              OPEN result NO SCROLL FOR EXECUTE current_setting('millrace.query');
            END $$
            """;

    private final String sql;

    CursorQuery(String sql) {
        this.sql = sql;
    }

    @Override
    public void read(Connection connection, QueryPages pages) throws SQLException {
        Sql.update(connection, "SET TRANSACTION READ ONLY; SET LOCAL cursor_tuple_fraction = 1");
        Sql.update(connection, "SELECT set_config('millrace.query', ?, true)", sql);
        Sql.update(connection, OPEN);
        try (Statement statement = connection.createStatement()) {
            try (ResultSet none = statement.executeQuery("FETCH 0 FROM millrace_query")) {
                pages.describe(none.getMetaData());
            }
            for (int count = 1; count > 0; ) {
                count = fetch(statement, count, pages);
            }
        }
    }

    /** Returns how many rows to fetch next: about a page of ones like these, or none after the last. */
    private static int fetch(Statement statement, int count, QueryPages pages) throws SQLException {
        int fetched = 0;
        int widest = 1;
        try (ResultSet rows = statement.executeQuery("FETCH " + count + " FROM millrace_query")) {
            for (; rows.next(); fetched++) {
                widest = Math.max(widest, pages.add(rows));
            }
        }
        int most = Math.min(2 * count, QueryPages.PAGE_ROWS);
        return fetched < count ? 0 : Math.min(most, 1 + QueryPages.PAGE_BYTES / widest);
    }
}
