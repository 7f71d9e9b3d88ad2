package io.millrace.proto.row;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableShape;
import java.util.Collections;
import java.util.UUID;

/**
 * Keys, identities and digests of one table's rows. They are taken from a normal form of each cell, so they are the same
 * however a value was read, and in any warehouse that holds it. Identities and cell digests are stored: never change
 * them. Not thread-safe.
 */
public final class RowDigest {
    private static final Hasher128 HASHER = Hashing.xxh3_128();

    /** How much of a value's spelling counts. */
    private enum Form {
        /** As SQL compares: 1.0 is 1.00, and -0 is 0. */
        KEY,
        /** As every warehouse stores: 1.0 is 1.00. */
        VALUE,
        EXACT
    }

    private final ColumnType[] types;
    private final boolean[] inKey;
    private final int lastKey;
    private final RowReader cells = new RowReader();
    private final RowReader elements = new RowReader();
    private final RowBuffer scratch = new RowBuffer();

    public RowDigest(TableShape shape) {
        types = shape.types().toArray(ColumnType[]::new);
        inKey = new boolean[types.length];
        shape.key().forEach(place -> inKey[place] = true);
        lastKey = shape.isBag() ? -1 : Collections.max(shape.key());
    }

    /** Appends bytes that are equal for two rows exactly when they have one key, or in a bag the same values. */
    public void key(byte[] row, int offset, int length, RowBuffer key) {
        cells.reset(row, offset, length);
        for (int place = 0; (lastKey < 0 || place <= lastKey) && cells.next(); place++) {
            if (lastKey < 0 || inKey[place]) {
                appendNormal(types[place], cells, lastKey < 0 ? Form.EXACT : Form.KEY, key);
            }
        }
    }

    /** Appends the key's cells as they are, in column order. */
    public void keyCells(byte[] row, int offset, int length, RowBuffer key) {
        cells.reset(row, offset, length);
        for (int place = 0; place <= lastKey && cells.next(); place++) {
            if (inKey[place]) {
                key.cell(cells);
            }
        }
    }

    /** A 128-bit hash of {@link #key}. */
    public UUID identity(byte[] row, int offset, int length) {
        key(row, offset, length, scratch.clear());
        HashValue128 hash = HASHER.hashBytesTo128Bits(scratch.array(), 0, scratch.size());
        return new UUID(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** The sum of the row's cell digests, so that one cell's part can be exchanged for another's. */
    public long digest(byte[] row, int offset, int length) {
        cells.reset(row, offset, length);
        long sum = 0;
        for (int place = 0; place < types.length && cells.next(); place++) {
            sum += cell(place, cells);
        }
        return sum;
    }

    /** What a row's digest loses when this cell is stored as NULL. */
    public long lossAsNull(int place, RowReader cell) {
        long whole = cell(place, cell);
        return whole - hash(scratch.clear().putInt(place).nullCell());
    }

    private long cell(int place, RowReader cell) {
        appendNormal(types[place], cell, Form.VALUE, scratch.clear().putInt(place));
        return hash(scratch);
    }

    private static long hash(RowBuffer bytes) {
        return HASHER.hashBytesToLong(bytes.array(), 0, bytes.size());
    }

    private void appendNormal(ColumnType type, RowReader cell, Form form, RowBuffer out) {
        if (!type.array() || !cell.hasValue()) {
            appendScalar(type.kind(), cell, form, out);
            return;
        }
        int start = out.beginCell();
        out.putInt(ArrayCell.dimensions(cell));
        for (int dimension = 0; dimension < ArrayCell.dimensions(cell); dimension++) {
            out.putInt(ArrayCell.length(cell, dimension)).putInt(ArrayCell.lowerBound(cell, dimension));
        }
        for (ArrayCell.elements(cell, elements); elements.next(); ) {
            appendScalar(type.kind(), elements, form, out);
        }
        out.endCell(start);
    }

    private static void appendScalar(Kind kind, RowReader cell, Form form, RowBuffer out) {
        if (!cell.hasValue()) {
            out.cell(cell);
        } else if (kind == Kind.FLOAT32) {
            out.floatCell(form == Form.KEY ? cell.asFloat() + 0f : cell.asFloat());
        } else if (kind == Kind.FLOAT64) {
            out.doubleCell(form == Form.KEY ? cell.asDouble() + 0d : cell.asDouble());
        } else {
            int value = out.size() + 4;
            out.cell(cell);
            if (kind == Kind.DECIMAL && (form != Form.EXACT || !Decimals.isFinite(cell))) {
                BigEndian.setShort(out.array(), value + Decimals.SCALE_OFFSET, (short) 0);
            }
        }
    }
}
