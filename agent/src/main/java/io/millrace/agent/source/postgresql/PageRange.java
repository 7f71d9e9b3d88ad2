package io.millrace.agent.source.postgresql;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Reads one range of a bag: the same pages of every partition. A cursor is the first page not yet read. A row leaves its
 * page only by a change, which is recorded with both places, or by a rewrite, which changes the fingerprint.
 */
final class PageRange {
    private PageRange() {}

    static long firstUnread(ByteString cursor) {
        return cursor.isEmpty() ? 0 : BigEndian.getLong(cursor.toByteArray(), 0);
    }

    static @Nullable ByteString read(
            Connection connection, Description table, Pace pace, ByteString cursor, long maxBytes, RowSink sink) {
        RangeRows rows = new RangeRows(table, sink);
        String select = "SELECT " + rows.selectList() + " FROM " + table.root().target() + " WHERE "
                + SizeGuard.condition(connection, table);
        long pages = pages(connection, table);
        long page = firstUnread(cursor);
        for (long bytesLeft = Math.max(1, maxBytes); page < pages && bytesLeft > 0; ) {
            long end = Math.min(pages, page + pace.next(bytesLeft));
            long bytes = BinaryCopy.read(connection, select + " AND " + SqlText.pages(page, end), rows)
                    .bytes();
            pace.observe(end - page, bytes);
            bytesLeft -= bytes;
            page = end;
        }
        return page < pages ? ByteString.copyFrom(new RowBuffer(8).putLong(page).toArray()) : null;
    }

    private static long pages(Connection connection, Description table) {
        return Sql.query(
                        connection,
                        SqlText.TAG + """
                        SELECT max(pg_relation_size(id)) / current_setting('block_size')::int8
                        FROM unnest(?::int8[]::oid[]) AS id""",
                        row -> row.getLong(1),
                        table.relations().stream().mapToLong(Relation::id).toArray())
                .get(0);
    }
}
