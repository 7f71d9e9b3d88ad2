package io.millrace.agent.source.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.millrace.agent.source.Fingerprint;
import io.millrace.proto.shape.TableShape;
import java.util.Map;

/**
 * How far a table's triggers can be trusted.
 *
 * @param number what the log and the triggers' names call the table; 0 if it has no triggers of certain origin
 * @param nonce random for each time that the triggers were created
 * @param lineage of its column ids
 * @param width how many of its columns the triggers log
 * @param recording whether the triggers are as {@link Triggers} would write them now, and have been all along
 */
record Capture(Layout layout, long number, long nonce, long lineage, int width, boolean recording) {
    static Capture none(SqliteTable table) {
        return new Capture(
                new Layout(table, table.primaryKey().isEmpty()),
                0,
                0,
                0,
                table.columns().size(),
                false);
    }

    /** What becomes of a capture whose table holds a key that is not fit to be one. */
    Capture demoted() {
        return new Capture(new Layout(layout.table(), true), number, nonce, lineage, width, false);
    }

    /** Until the triggers are replaced, they go on logging the table as it was before columns were added. */
    Layout logged() {
        return new Layout(layout.table().firstColumns(width), layout.bag());
    }

    TableShape shape() {
        return logged().shape(lineage);
    }

    /** The triggers' text and the unique indexes count through {@link #recording}. */
    Fingerprint fingerprint() {
        Hasher hasher = Hashing.sha256()
                .newHasher()
                .putBytes(layout.shape(0).toMessage().toByteArray());
        layout.table()
                .columns()
                .forEach(column -> hasher.putString(column.type().mixed() ? "m" : "t", UTF_8));
        return new Fingerprint(Map.of(
                Fingerprint.Aspect.COLUMNS,
                hasher.hash().asLong(),
                Fingerprint.Aspect.TRIGGERS,
                recording ? nonce : ~nonce));
    }
}
