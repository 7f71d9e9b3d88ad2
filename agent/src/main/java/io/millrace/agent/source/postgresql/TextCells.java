package io.millrace.agent.source.postgresql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;

/** Turns the text of values into the cells that their binary form would give. Overwrites the text. */
final class TextCells {
    private static final byte[] NULL = {'N', 'U', 'L', 'L'};
    private static final int JSONB_VERSION = 1;
    private static final int MAX_DIMENSIONS = 6;

    /** PostgreSQL sends an infinite numeric with these decimal places, which are stray bits of its header. */
    private static final short INFINITY_SCALE = 32;

    private final TextCursor cursor = new TextCursor();
    private final QuotedText element = new QuotedText();
    private final int[] lowerBounds = new int[MAX_DIMENSIONS];
    private final int[] counts = new int[MAX_DIMENSIONS];

    void write(ValueType value, byte[] text, int from, int to, RowBuffer row) {
        if (value.type().array()) {
            array(value, text, from, to, row);
        } else {
            scalar(value, text, from, to, row);
        }
    }

    private void scalar(ValueType value, byte[] text, int from, int to, RowBuffer row) {
        cursor.reset(text, from, to);
        switch (value.type().kind()) {
            case BOOLEAN -> row.booleanCell(text[from] == 't');
            case INT16 -> row.shortCell((int) cursor.integer());
            case INT32 -> row.intCell((int) cursor.integer());
            case INT64 -> row.longCell(cursor.integer());
            case FLOAT32 -> row.floatCell(Float.parseFloat(ascii(text, from, to)));
            case FLOAT64 -> row.doubleCell(Double.parseDouble(ascii(text, from, to)));
            case DECIMAL -> decimal(value, text, from, to, row);
            case TEXT, JSON -> row.cell(text, from, to - from);
            case JSONB -> row.putInt(to - from + 1).putByte(JSONB_VERSION).put(text, from, to - from);
            case BYTES, UUID -> cursor.hexadecimal(row);
            case DATE -> row.intCell(cursor.date());
            case TIME -> row.longCell(cursor.time());
            case TIMESTAMP, TIMESTAMPTZ -> row.longCell(cursor.timestamp());
            case INTERVAL -> cursor.interval(row);
        }
    }

    private void decimal(ValueType value, byte[] text, int from, int to, RowBuffer row) {
        if (value.money()) {
            Decimals.write(row, BigDecimal.valueOf(cursor.money(), value.type().scale()));
            return;
        }
        Decimals.write(row, ascii(text, from, to));
        if (text[to - 1] == 'y') {
            BigEndian.setShort(row.array(), row.size() - 2, INFINITY_SCALE);
        }
    }

    /** Reads text such as <code>[0:1][1:2]={{1,NULL},{"a b",4}}</code>. */
    private void array(ValueType value, byte[] text, int from, int to, RowBuffer row) {
        int at = readBounds(text, from, to);
        int dimensions = 0;
        while (text[at + dimensions] == '{') {
            dimensions++;
        }
        dimensions = text[at + dimensions] == '}' ? 0 : dimensions;
        int cell = row.beginCell();
        row.putInt(dimensions);
        int nullFlag = row.size();
        row.putInt(0).putInt(value.type().kind().typeId());
        int bounds = row.reserve(8 * dimensions);
        int depth = -1;
        while (dimensions > 0 && at < to) {
            if (text[at] == '{') {
                counts[++depth] = 1;
            } else if (text[at] == value.delimiter()) {
                counts[depth]++;
            } else if (text[at] == '}') {
                BigEndian.setInt(row.array(), bounds + 8 * depth, counts[depth]);
                BigEndian.setInt(row.array(), bounds + 8 * depth + 4, lowerBounds[depth]);
                depth--;
            } else {
                int next = element.read(text, at, value.delimiter(), (byte) '}');
                if (!element.quoted() && Arrays.equals(text, at, next, NULL, 0, NULL.length)) {
                    BigEndian.setInt(row.array(), nullFlag, 1);
                    row.nullCell();
                } else {
                    scalar(value, text, at, element.end(), row);
                }
                at = next;
                continue;
            }
            at++;
        }
        row.endCell(cell);
    }

    private int readBounds(byte[] text, int from, int to) {
        Arrays.fill(lowerBounds, 1);
        cursor.reset(text, from, to);
        for (int dimension = 0; cursor.skip('['); dimension++) {
            lowerBounds[dimension] = (int) cursor.integer();
            cursor.skip(':');
            cursor.integer();
            cursor.skip(']');
        }
        cursor.skip('=');
        return cursor.position();
    }

    private static String ascii(byte[] text, int from, int to) {
        return new String(text, from, to - from, ISO_8859_1);
    }
}
