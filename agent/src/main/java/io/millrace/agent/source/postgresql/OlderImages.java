package io.millrace.agent.source.postgresql;

import static java.util.stream.Collectors.toMap;

import io.millrace.agent.source.Step;
import io.millrace.agent.source.postgresql.Description.Attribute;
import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites images that may be from before a migration as images of the table that there is now. An image names no column,
 * so it is placed only where its number of fields leaves no doubt: it has every column that the table has had since its
 * known shape, or only those that have lasted, or columns were only added.
 */
final class OlderImages {
    private static final int GONE = -1;
    private static final long VARCHAR = 1043;

    private final List<Attribute> attributes;

    /** For each number of fields that can be placed, the attribute that each field now is, or {@link #GONE}. */
    private final Map<Integer, int[]> placings = new HashMap<>();

    /** Row text does not name its types, so it can be trusted only if none has changed beyond widening. */
    private final boolean textFits;

    /** A binary image names its types, but not the digits that a decimal had. */
    private final boolean binaryFits;

    private final RowBuffer rewritten = new RowBuffer();
    private final RowReader cell = new RowReader();
    private int[] starts = {};

    OlderImages(Description table, Relation relation, Step.Past past) {
        attributes = relation.attributes();
        Map<Integer, ColumnType> types = table.shape().columns().stream().collect(toMap(Column::id, Column::type));
        List<Column> known = past.shape().columns();
        List<ColumnType> retyped = new ArrayList<>();
        for (Column old : known) {
            ColumnType now = types.getOrDefault(old.id(), old.type());
            if (!now.equals(old.type())
                    && !old.type().widensAsInteger(now)
                    && !old.type().widensAsDecimal(now)) {
                retyped.add(now);
            }
        }
        textFits = retyped.isEmpty();
        binaryFits = retyped.stream().noneMatch(type -> type.kind() == Kind.DECIMAL);
        List<Integer> ids = new ArrayList<>(known.stream().map(Column::id).toList());
        IntStream.rangeClosed(past.lastColumnId() + 1, table.root().lastColumnId())
                .forEach(ids::add);
        if (types.keySet().containsAll(ids)) {
            for (int count = attributes.size() - (ids.size() - known.size()); count <= attributes.size(); count++) {
                placings.put(count, IntStream.range(0, count).toArray());
            }
        } else if (relation.equals(table.root()) && attributes.size() == types.size()) {
            // A partition has an order of its own, and a virtual column is a field that no shape has.
            List<Integer> numbers = attributes.stream().map(Attribute::number).toList();
            int[] lasting = known.stream()
                    .mapToInt(old -> numbers.indexOf(old.id()))
                    .filter(place -> place != GONE)
                    .toArray();
            placings.put(lasting.length, lasting);
            placings.put(ids.size(), ids.stream().mapToInt(numbers::indexOf).toArray());
        }
    }

    /** The rewritten image, valid until the next call, or null if it cannot be placed or its types converted. */
    @Nullable
    RowBuffer rewrite(byte[] image, int offset, int length) {
        boolean text = image[offset] == '(';
        int count = text ? splitText(image, offset, offset + length) : splitBinary(image, offset);
        int[] placing = placings.get(count);
        if (placing == null || !(text ? textFits : binaryFits)) {
            return null;
        }
        rewritten.clear();
        if (!text) {
            rewritten.putInt(attributes.size());
        }
        int field = 0;
        for (int place = 0; place < attributes.size(); place++) {
            while (field < count && placing[field] == GONE) {
                field++;
            }
            boolean present = field < count;
            if (text) {
                rewritten.putByte(place == 0 ? '(' : ',');
                if (present) {
                    rewritten.put(image, starts[field], starts[field + 1] - starts[field] - 1);
                }
            } else if (!present) {
                rewritten.putInt((int) attributes.get(place).type()).nullCell();
            } else if (!convert(
                    image,
                    starts[field],
                    starts[field + 1],
                    attributes.get(place).type())) {
                return null;
            }
            field++;
        }
        return text ? rewritten.putByte(')') : rewritten;
    }

    private boolean convert(byte[] image, int start, int end, long type) {
        long was = Integer.toUnsignedLong(BigEndian.getInt(image, start));
        cell.reset(image, start + 4, end - start - 4).next();
        rewritten.putInt((int) type);
        boolean bothText =
                (was == VARCHAR || was == Kind.TEXT.typeId()) && (type == VARCHAR || type == Kind.TEXT.typeId());
        if (was == type || bothText) {
            rewritten.cell(cell);
            return true;
        }
        boolean toLong = type == Kind.INT64.typeId();
        if (!(was == Kind.INT16.typeId() && (toLong || type == Kind.INT32.typeId()))
                && !(was == Kind.INT32.typeId() && toLong)) {
            return false;
        }
        if (cell.isNull()) {
            rewritten.nullCell();
        } else if (toLong) {
            rewritten.longCell(cell.length() == 2 ? cell.asShort() : cell.asInt());
        } else {
            rewritten.intCell(cell.asShort());
        }
        return true;
    }

    /** Notes where each field starts, and where one more would. Returns how many there are. */
    private int splitBinary(byte[] image, int offset) {
        int count = BigEndian.getInt(image, offset);
        int at = offset + 4;
        for (int field = 0; field < count; field++) {
            note(field, at);
            at += 8 + Math.max(0, BigEndian.getInt(image, at + 4));
        }
        note(count, at);
        return count;
    }

    /** Within quotes, a quote is written twice. */
    private int splitText(byte[] image, int from, int to) {
        int count = 0;
        boolean quoted = false;
        note(0, from + 1);
        for (int at = from + 1; at < to; at++) {
            quoted ^= image[at] == '"';
            if (!quoted && (image[at] == ',' || image[at] == ')')) {
                note(++count, at + 1);
            }
        }
        return count;
    }

    private void note(int field, int start) {
        if (field == starts.length) {
            starts = Arrays.copyOf(starts, 2 * field + 16);
        }
        starts[field] = start;
    }
}
