package io.millrace.agent.source.sqlite;

import io.millrace.proto.row.RowBuffer;
import java.util.Arrays;

/** Packs one table's rows, from the log and from ranges alike. */
final class RowEncoder {
    private final RowBuffer row = new RowBuffer();
    private final CellWriter cells = new CellWriter(row);
    private final DeclaredType[] types;

    /** For each column, its place in the key, or -1. */
    private final int[] keyPlaces;

    RowEncoder(Layout layout) {
        types = layout.table().columns().stream().map(SqliteTable.Field::type).toArray(DeclaredType[]::new);
        keyPlaces = new int[types.length];
        Arrays.fill(keyPlaces, -1);
        for (int i = 0; i < layout.key().size(); i++) {
            keyPlaces[layout.key().get(i).place()] = i;
        }
    }

    /** What was last encoded. */
    RowBuffer row() {
        return row;
    }

    /** Encodes values in column order, and returns whether their key is fit to be one. */
    boolean encodeRow(Value[] values) {
        row.release();
        boolean fit = true;
        for (int place = 0; place < types.length; place++) {
            boolean inKey = keyPlaces[place] >= 0;
            boolean cellFit = cells.write(types[place], values[place], inKey);
            fit &= cellFit || !inKey;
        }
        return fit;
    }

    /** As {@link #encodeRow}, from the key's values alone. The other cells are NULL. */
    boolean encodeKey(Value[] key) {
        row.release();
        boolean fit = true;
        for (int place = 0; place < types.length; place++) {
            if (keyPlaces[place] < 0) {
                row.nullCell();
            } else {
                fit &= cells.write(types[place], key[keyPlaces[place]], true);
            }
        }
        return fit;
    }
}
