package io.millrace.agent.source.sqlite;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.sqlite.Value.Storage;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a range ended.
 *
 * @param schemaVersion when it did. VACUUM changes this, and may renumber rowids
 */
@SuppressWarnings("ArrayRecordComponent")
record Cursor(long schemaVersion, Value[] position) {
    /** Null for {@link Step#START}. */
    static @Nullable Cursor parse(ByteString bytes) {
        RowReader cells = new RowReader().reset(bytes.toByteArray(), 0, bytes.size());
        if (!cells.next()) {
            return null;
        }
        long schemaVersion = cells.asLong();
        List<Value> position = new ArrayList<>();
        while (cells.next()) {
            Value value = new Value();
            value.storage = Storage.valueOf(cells.asText());
            cells.next();
            switch (value.storage) {
                case INTEGER -> value.integer = cells.asLong();
                case REAL -> value.real = cells.asDouble();
                default -> value.bytes = cells.asBytes();
            }
            position.add(value);
        }
        return new Cursor(schemaVersion, position.toArray(Value[]::new));
    }

    /** Whether the rows before this cursor may no longer be the rows that were read. */
    boolean isStale(Layout layout, long currentSchemaVersion) {
        return layout.bag() && layout.table().rowid() != null && schemaVersion != currentSchemaVersion;
    }

    ByteString toBytes() {
        RowBuffer cells = new RowBuffer().longCell(schemaVersion);
        for (Value value : position) {
            cells.textCell(value.storage.name());
            switch (value.storage) {
                case INTEGER -> cells.longCell(value.integer);
                case REAL -> cells.doubleCell(value.real);
                default -> cells.cell(value.bytes);
            }
        }
        return ByteString.copyFrom(cells.array(), 0, cells.size());
    }
}
