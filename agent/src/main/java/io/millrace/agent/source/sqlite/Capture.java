package io.millrace.agent.source.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.millrace.proto.shape.TableShape;

/**
 * How far a table's triggers can be trusted.
 *
 * @param number what the log and the triggers' names call the table; 0 if it has no triggers of certain origin
 * @param nonce random for each time that the triggers were created
 * @param lineage of its column ids
 * @param recording whether the triggers are as {@link Triggers} would write them now, and have been all along
 */
record Capture(Layout layout, long number, long nonce, long lineage, boolean recording) {
    static Capture none(SqliteTable table) {
        return new Capture(new Layout(table, table.primaryKey().isEmpty()), 0, 0, 0, false);
    }

    /** What becomes of a capture whose table holds a key that is not fit to be one. */
    Capture demoted() {
        return new Capture(new Layout(layout.table(), true), number, nonce, lineage, false);
    }

    TableShape shape() {
        return layout.shape(lineage);
    }

    /** The triggers' text and the unique indexes count through {@link #recording}. */
    ByteString fingerprint() {
        Hasher hasher = Hashing.sha256().newHasher().putLong(nonce).putBoolean(recording);
        hasher.putBytes(shape().toMessage().toByteArray());
        layout.table()
                .columns()
                .forEach(column -> hasher.putString(column.type().mixed() ? "m" : "t", UTF_8));
        return ByteString.copyFrom(hasher.hash().asBytes());
    }
}
