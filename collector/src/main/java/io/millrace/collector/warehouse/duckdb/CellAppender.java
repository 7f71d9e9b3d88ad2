package io.millrace.collector.warehouse.duckdb;

import io.millrace.proto.Micros;
import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Gives one column's cells to an appender. */
final class CellAppender {
    private static final int REUSED_LENGTHS = 256;
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

    private final ColumnType type;
    private final @Nullable FixedDecimal decimal;
    private final RowReader elements = new RowReader();
    private final List<@Nullable Object> list = new ArrayList<>();

    /** The appender takes only whole arrays, and copies them. */
    private final byte[][] arraysByLength = new byte[REUSED_LENGTHS][];

    CellAppender(ColumnType type) {
        this.type = type;
        this.decimal = type.kind() == Kind.DECIMAL ? FixedDecimal.of(type).orElse(null) : null;
    }

    /** The appender knows no intervals, and takes a list of times as objects that cannot be 24:00. */
    static String carrier(ColumnType type) {
        if (type.kind() == Kind.INTERVAL) {
            return "STRUCT(micros BIGINT, days INTEGER, months INTEGER)" + (type.array() ? "[]" : "");
        }
        return type.kind() == Kind.TIME && type.array() ? "VARCHAR[]" : DuckDbTypes.stored(type);
    }

    static String intervalFromCarrier(String parts) {
        return "to_months(%1$s['months']) + to_days(%1$s['days']) + to_microseconds(%1$s['micros'])".formatted(parts);
    }

    void append(RowReader cell, DuckDBAppender appender) throws SQLException {
        if (cell.isNull()) {
            appender.appendNull();
        } else if (type.array()) {
            for (ArrayCell.elements(cell, elements); elements.next(); ) {
                list.add(elements.isNull() ? null : element(elements));
            }
            appender.append(list);
            list.clear();
        } else {
            appendScalar(cell, appender);
        }
    }

    private void appendScalar(RowReader cell, DuckDBAppender appender) throws SQLException {
        switch (type.kind()) {
            case BOOLEAN -> appender.append(cell.asBoolean());
            case INT16 -> appender.append(cell.asShort());
            case INT32 -> appender.append(cell.asInt());
            case INT64 -> appender.append(cell.asLong());
            case FLOAT32 -> appender.append(cell.asFloat());
            case FLOAT64 -> appender.append(cell.asDouble());
            case DECIMAL -> {
                if (decimal == null) {
                    appender.append(Decimals.toText(cell));
                } else {
                    decimal.append(cell, appender);
                }
            }
            case TEXT, BYTES, JSON -> appender.append(bytes(cell, 0));
            case JSONB -> appender.append(bytes(cell, 1));
            case DATE -> appender.appendEpochDays(epochDays(cell));
            case TIME -> appender.appendDayMicros(cell.asLong());
            case TIMESTAMP, TIMESTAMPTZ -> appender.appendEpochMicros(epochMicros(cell));
            case INTERVAL ->
                appender.beginStruct()
                        .append(cell.asLong())
                        .append(intAt(cell, 8))
                        .append(intAt(cell, 12))
                        .endStruct();
            case UUID -> appender.appendUUID(cell.asLong(), BigEndian.getLong(cell.array(), cell.offset() + 8));
        }
    }

    private Object element(RowReader cell) {
        return switch (type.kind()) {
            case BOOLEAN -> cell.asBoolean();
            case INT16 -> cell.asShort();
            case INT32 -> cell.asInt();
            case INT64 -> cell.asLong();
            case FLOAT32 -> cell.asFloat();
            case FLOAT64 -> cell.asDouble();
            case DECIMAL -> decimal == null ? Decimals.toText(cell) : decimal.read(cell);
            case TEXT, JSON, JSONB, TIME -> CellText.of(type.element(), cell);
            case BYTES -> cell.asBytes();
            case DATE -> LocalDate.ofEpochDay(epochDays(cell));
            case TIMESTAMP -> dateTime(cell);
            case TIMESTAMPTZ -> dateTime(cell).atOffset(ZoneOffset.UTC);
            case INTERVAL -> List.<Object>of(cell.asLong(), intAt(cell, 8), intAt(cell, 12));
            case UUID -> cell.asUuid();
        };
    }

    private byte[] bytes(RowReader cell, int skipped) {
        int length = cell.length() - skipped;
        if (length < REUSED_LENGTHS && arraysByLength[length] == null) {
            arraysByLength[length] = new byte[length];
        }
        byte[] bytes = length < REUSED_LENGTHS ? arraysByLength[length] : new byte[length];
        System.arraycopy(cell.array(), cell.offset() + skipped, bytes, 0, length);
        return bytes;
    }

    private static int intAt(RowReader cell, int offset) {
        return BigEndian.getInt(cell.array(), cell.offset() + offset);
    }

    private static LocalDateTime dateTime(RowReader cell) {
        return EPOCH.plus(epochMicros(cell), ChronoUnit.MICROS);
    }

    /** DuckDB's negative infinity is the negation of its positive one. */
    private static int epochDays(RowReader cell) {
        int days = cell.asInt();
        return switch (days) {
            case Integer.MAX_VALUE -> Integer.MAX_VALUE;
            case Integer.MIN_VALUE -> -Integer.MAX_VALUE;
            default -> Math.addExact(days, Micros.CELL_EPOCH_DAYS);
        };
    }

    private static long epochMicros(RowReader cell) {
        long micros = cell.asLong();
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return Long.signum(micros) * Long.MAX_VALUE;
        }
        return Math.addExact(micros, Micros.CELL_EPOCH);
    }
}
