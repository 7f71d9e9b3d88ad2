package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.Micros;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a table as cells. Times come as numbers, because the driver's objects lose their extremes. */
final class TableScan {
    /** Where an array's result set has its element; the index comes first. */
    private static final int ELEMENT = 2;

    private static final String INTERVAL_PARTS = """
            [datepart('hour', %1$s) * 3600000000 + datepart('minute', %1$s) * 60000000 + datepart('microsecond', %1$s), \
            datepart('day', %1$s), datepart('year', %1$s) * 12 + datepart('month', %1$s)]""";

    private TableScan() {}

    static void read(
            Connection connection, DuckDbDialect dialect, Table table, List<StoredColumn> columns, RowSink sink)
            throws SQLException {
        String select = dialect.select(
                table,
                columns,
                (type, column) -> DuckDbTypes.each(type, column, value -> readable(type.kind(), value)));
        RowBuffer row = new RowBuffer();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(select)) {
            while (rows.next()) {
                row.clear();
                for (int i = 0; i < columns.size(); i++) {
                    ColumnType type = columns.get(i).type();
                    if (type.array()) {
                        list(type.kind(), rows.getArray(i + 1), row);
                    } else {
                        scalar(type.kind(), rows, i + 1, row);
                    }
                }
                sink.row(row);
            }
        }
    }

    private static String readable(Kind kind, String value) {
        return switch (kind) {
            case DECIMAL, JSON, JSONB -> JdbcDialect.cast(value, "VARCHAR");
            case DATE -> orInfinite(value, value + " - DATE '2000-01-01'", Integer.MAX_VALUE);
            case TIMESTAMP, TIMESTAMPTZ ->
                orInfinite(value, "epoch_us(" + value + ") - " + Micros.CELL_EPOCH, Long.MAX_VALUE);
            case TIME -> "epoch_us(" + value + ")";
            case INTERVAL -> "CASE WHEN " + value + " IS NOT NULL THEN " + INTERVAL_PARTS.formatted(value) + " END";
            default -> value;
        };
    }

    private static String orInfinite(String value, String finite, long most) {
        return "CAST(CASE WHEN isfinite(%1$s) THEN %2$s WHEN %1$s = 'infinity' THEN %3$s WHEN %1$s = '-infinity' THEN -%3$s - 1 END AS BIGINT)"
                .formatted(value, finite, most);
    }

    private static void list(Kind kind, @Nullable Array list, RowBuffer row) throws SQLException {
        if (list == null) {
            row.nullCell();
            return;
        }
        int start = row.beginCell();
        int header = row.size();
        row.putInt(1).putInt(0).putInt(kind.typeId());
        int bounds = row.size();
        row.putInt(0).putInt(1);
        int count = 0;
        try (ResultSet elements = list.getResultSet()) {
            for (; elements.next(); count++) {
                if (!scalar(kind, elements, ELEMENT, row)) {
                    BigEndian.setInt(row.array(), header + Integer.BYTES, 1);
                }
            }
        }
        BigEndian.setInt(row.array(), bounds, count);
        if (count == 0) {
            BigEndian.setInt(row.array(), header, 0);
            row.truncate(bounds);
        }
        row.endCell(start);
    }

    /** Returns false if the value was NULL. */
    private static boolean scalar(Kind kind, ResultSet values, int column, RowBuffer row) throws SQLException {
        Object value = values.getObject(column);
        if (value == null) {
            row.nullCell();
            return false;
        }
        switch (kind) {
            case BOOLEAN -> row.booleanCell((Boolean) value);
            case INT16 -> row.shortCell(((Number) value).intValue());
            case INT32, DATE -> row.intCell(((Number) value).intValue());
            case INT64, TIME, TIMESTAMP, TIMESTAMPTZ -> row.longCell(((Number) value).longValue());
            case FLOAT32 -> row.floatCell(((Number) value).floatValue());
            case FLOAT64 -> row.doubleCell(((Number) value).doubleValue());
            case DECIMAL -> Decimals.write(row, (String) value);
            case TEXT, JSON -> row.textCell((String) value);
            case JSONB -> row.textCell("\1" + value);
            case BYTES -> row.cell(bytes((Blob) value));
            case INTERVAL -> interval((Object[]) ((Array) value).getArray(), row);
            case UUID ->
                row.uuidCell(((UUID) value).getMostSignificantBits(), ((UUID) value).getLeastSignificantBits());
        }
        return true;
    }

    private static byte[] bytes(Blob blob) throws SQLException {
        return blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
    }

    private static void interval(Object[] parts, RowBuffer row) {
        int start = row.beginCell();
        row.putLong((Long) parts[0]).putInt(((Long) parts[1]).intValue()).putInt(((Long) parts[2]).intValue());
        row.endCell(start);
    }
}
