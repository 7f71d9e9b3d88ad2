package io.millrace.agent.source.postgresql;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.postgresql.Description.KeyPart;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one range of a keyed table. A cursor is the text of the last key read, a cell for each column. */
final class KeyRange implements RowSink {
    private static final int OID_CELL_BYTES = 8;

    private final Connection connection;
    private final Description table;
    private final RangeRows rows;
    private final Pace pace;
    private final boolean partitioned;
    private final String readable;
    private long bytesLeft;
    private byte[] lastRow = {};
    private boolean leftSome;

    KeyRange(Connection connection, Description table, Pace pace, long maxBytes, RowSink sink) {
        this.connection = connection;
        this.table = table;
        this.rows = new RangeRows(table, sink);
        this.pace = pace;
        this.readable = SizeGuard.condition(connection, table);
        this.partitioned = table.root().partitioned();
        this.bytesLeft = Math.max(1, maxBytes);
    }

    /**
     * Rows after (a, b) are those with the same a and a greater b, then those with a greater a. One row comparison would
     * say so too, but it cannot name operators of different schemas.
     */
    @Nullable
    ByteString read(ByteString cursor) {
        // With poor statistics the planner would sort the whole table again for every range.
        Sql.update(connection, SqlText.TAG + "SET LOCAL enable_sort = off");
        List<String> after = decode(cursor);
        int equalParts = Math.max(0, after.size() - 1);
        while (equalParts >= 0) {
            if (bytesLeft <= 0) {
                return encode(after);
            }
            long limit = pace.next(bytesLeft) + 1;
            BinaryCopy.Volume read = BinaryCopy.read(connection, query(after, equalParts, limit), this);
            pace.observe(read.rows(), read.bytes());
            boolean exhausted = read.rows() < limit && !leftSome;
            if (exhausted && equalParts == 0) {
                return null;
            }
            after = read.rows() > 0 ? lastKey() : after;
            equalParts = exhausted ? equalParts - 1 : after.size() - 1;
        }
        return null;
    }

    /** Each row ends with its address, which costs the server less than the text of every key would. */
    @Override
    public void row(byte[] bytes, int offset, int length) {
        if (bytesLeft <= 0) {
            leftSome = true;
            return;
        }
        int cells = length - Place.CELL_BYTES - (partitioned ? OID_CELL_BYTES : 0);
        rows.row(bytes, offset, cells);
        bytesLeft -= cells;
        lastRow = bytes;
    }

    private String query(List<String> after, int equalParts, long limit) {
        List<String> conditions = new ArrayList<>(List.of(readable));
        for (int i = 0; i <= equalParts && i < after.size(); i++) {
            KeyPart part = table.key().get(i);
            conditions.add("%s::%s %s %s::%2$s"
                    .formatted(
                            part.column(),
                            part.sqlType(),
                            i < equalParts ? part.equal() : part.greater(),
                            SqlText.literal(after.get(i))));
        }
        return "SELECT %s, %s FROM %s AS source WHERE %s ORDER BY %s LIMIT %s"
                .formatted(
                        rows.selectList(),
                        partitioned ? "tableoid, ctid" : "ctid",
                        table.root().target(),
                        String.join(" AND ", conditions),
                        table.key().stream()
                                .map(part -> "source." + part.column())
                                .collect(joining(", ")),
                        limit);
    }

    private List<String> lastKey() {
        String address = "ctid = " + Place.literal(lastRow, lastRow.length - Place.CELL_BYTES + 4);
        if (partitioned) {
            int relation = BigEndian.getInt(lastRow, lastRow.length - Place.CELL_BYTES - 4);
            address += " AND tableoid = '" + Integer.toUnsignedString(relation) + "'";
        }
        String key = table.key().stream()
                .map(part -> SqlText.outputText(part.column()))
                .collect(joining(", "));
        return Sql.query(
                        connection,
                        SqlText.TAG + "SELECT ARRAY[" + key + "] FROM "
                                + table.root().target() + " WHERE " + address,
                        row -> List.of((String[]) row.getArray(1).getArray()))
                .get(0);
    }

    private static ByteString encode(List<String> key) {
        RowBuffer cells = new RowBuffer();
        key.forEach(cells::textCell);
        return ByteString.copyFrom(cells.toArray());
    }

    private static List<String> decode(ByteString cursor) {
        List<String> key = new ArrayList<>();
        RowReader cell = new RowReader().reset(cursor.toByteArray(), 0, cursor.size());
        while (cell.next()) {
            key.add(cell.asText());
        }
        return key;
    }
}
