package io.millrace.proto.row;

import io.millrace.proto.Micros;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.TableShape;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;

/** Shows cells to people: in {@code millrace.misfits}, and where {@code verify} names a key. */
public final class CellText {
    private static final long MICROS_A_DAY = 86_400_000_000L;

    private CellText() {}

    public static String of(ColumnType type, RowReader cell) {
        if (!cell.hasValue()) {
            return cell.isNull() ? "NULL" : cell.asText();
        }
        if (type.array()) {
            return array(type.element(), cell);
        }
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(cell.asBoolean());
            case INT16 -> Short.toString(cell.asShort());
            case INT32 -> Integer.toString(cell.asInt());
            case INT64 -> Long.toString(cell.asLong());
            case FLOAT32 -> Float.toString(cell.asFloat());
            case FLOAT64 -> Double.toString(cell.asDouble());
            case DECIMAL -> Decimals.toText(cell);
            case TEXT, JSON -> cell.asText();
            case JSONB -> cell.asText().substring(1);
            case BYTES -> "\\x" + HexFormat.of().formatHex(cell.asBytes());
            case DATE -> date(cell.asInt());
            case TIME -> time(cell.asLong());
            case TIMESTAMP -> timestamp(cell.asLong(), "");
            case TIMESTAMPTZ -> timestamp(cell.asLong(), "+00");
            case INTERVAL ->
                BigEndian.getInt(cell.array(), cell.offset() + 12) + " months "
                        + BigEndian.getInt(cell.array(), cell.offset() + 8) + " days " + cell.asLong()
                        + " microseconds";
            case UUID -> cell.asUuid().toString();
        };
    }

    /** A whole row's key, as in {@code id=7}. Empty for a bag. */
    public static String key(TableShape shape, RowReader row) {
        StringJoiner text = new StringJoiner(", ");
        for (int place = 0; row.next(); place++) {
            if (shape.key().contains(place)) {
                Column column = shape.columns().get(place);
                text.add(column.name() + "=" + of(column.type(), row));
            }
        }
        return text.toString();
    }

    private static String date(int days) {
        return switch (days) {
            case Integer.MAX_VALUE -> "infinity";
            case Integer.MIN_VALUE -> "-infinity";
            default ->
                LocalDate.ofEpochDay((long) days + Micros.CELL_EPOCH_DAYS).toString();
        };
    }

    private static String time(long micros) {
        return micros == MICROS_A_DAY
                ? "24:00:00"
                : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(micros * 1000));
    }

    private static String timestamp(long micros, String zone) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? "infinity" : "-infinity";
        }
        return date((int) Math.floorDiv(micros, MICROS_A_DAY)) + " " + time(Math.floorMod(micros, MICROS_A_DAY)) + zone;
    }

    private static String array(ColumnType element, RowReader cell) {
        int dimensions = ArrayCell.dimensions(cell);
        if (dimensions == 0) {
            return "{}";
        }
        StringBuilder text = new StringBuilder();
        if (IntStream.range(0, dimensions).anyMatch(dimension -> ArrayCell.lowerBound(cell, dimension) != 1)) {
            for (int dimension = 0; dimension < dimensions; dimension++) {
                int lower = ArrayCell.lowerBound(cell, dimension);
                text.append('[').append(lower).append(':');
                text.append(lower + ArrayCell.length(cell, dimension) - 1).append(']');
            }
            text.append('=');
        }
        appendDimension(text, element, cell, 0, ArrayCell.elements(cell, new RowReader()));
        return text.toString();
    }

    private static void appendDimension(
            StringBuilder text, ColumnType element, RowReader cell, int dimension, RowReader elements) {
        text.append('{');
        for (int i = 0; i < ArrayCell.length(cell, dimension); i++) {
            text.append(i == 0 ? "" : ",");
            if (dimension + 1 < ArrayCell.dimensions(cell)) {
                appendDimension(text, element, cell, dimension + 1, elements);
            } else if (elements.next()) {
                String value = of(element, elements);
                boolean bare = elements.isNull() || (value.matches("[\\w.+-]+") && !value.equalsIgnoreCase("NULL"));
                text.append(bare ? value : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
            }
        }
        text.append('}');
    }
}
