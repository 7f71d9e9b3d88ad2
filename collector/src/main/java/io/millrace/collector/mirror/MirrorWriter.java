package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowSink;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes whole rows for one mirror during one load: fitted to the warehouse, and with the added columns. */
final class MirrorWriter {
    private final Work work;
    private final Mirror mirror;
    private final long loadedAt;
    private final Needs needs;
    private final Counts counts = new Counts();
    private final @Nullable Stage changedKeys;
    private final RowDigest digest;
    private final RowBuffer row = new RowBuffer();
    private final RowBuffer key = new RowBuffer();
    private Misfits misfits;
    private @Nullable RowSink straight;
    private long savedRowId;

    MirrorWriter(Work work, Mirror mirror, long loadedAt, Needs needs) {
        this.needs = needs;
        boolean watched = mirror.loaded && needs.watched();
        this.work = work;
        this.mirror = mirror;
        this.loadedAt = loadedAt;
        digest = new RowDigest(mirror.shape);
        misfits = new Misfits(work, mirror);
        savedRowId = mirror.lastRowId;
        List<StoredColumn> keyColumns = mirror.isBag() ? mirror.key() : mirror.keyCells();
        changedKeys =
                watched ? new Stage(work, mirror.own("changed"), Added.after(keyColumns, List.of(Added.AT))) : null;
    }

    Work work() {
        return work;
    }

    Mirror mirror() {
        return mirror;
    }

    Needs needs() {
        return needs;
    }

    Counts counts() {
        return counts;
    }

    long loadedAt() {
        return loadedAt;
    }

    Misfits misfits() {
        return misfits;
    }

    /** For models: the keys that this load changed, each with the time of its first change. Null if none watches. */
    @Nullable
    Stage changedKeys() {
        return changedKeys;
    }

    /** Adds the times to a fitted row. */
    RowBuffer withTimes(RowBuffer fitted, long changedAt, long insertedAt) {
        fitted.timeCell(changedAt).timeCell(loadedAt);
        if (mirror.hasInsertTime) {
            fitted.timeCell(insertedAt);
        }
        return mirror.hasDeleteTime ? fitted.nullCell() : fitted;
    }

    /** Adds a row that is known to be new, straight to the mirror. */
    void insert(byte[] bytes, int offset, int length, long time) {
        if (!misfits.fit(bytes, offset, length, time, Misfits.Use.CURRENT, row)) {
            return;
        }
        withTimes(row, time, time);
        if (mirror.isBag()) {
            UUID hash = digest.identity(bytes, offset, length);
            row.longCell(++mirror.lastRowId).uuidCell(hash);
            if (changedKeys != null) {
                changedKeys.row(key.clear().longCell(mirror.lastRowId).timeCell(time));
            }
        } else {
            changed(row, time);
        }
        insertWhole(row);
    }

    /** The same, for a row that already has its added columns. */
    void insertWhole(RowBuffer whole) {
        if (straight == null) {
            List<StoredColumn> columns = Added.after(mirror.stored(), mirror.added());
            straight = mirror.isNew
                    ? work.session().bulkIntoNew(mirror.table, columns)
                    : work.session().bulk(mirror.table, columns);
        }
        straight.row(whole);
        counts.inserted++;
    }

    /** Notes for models that a keyed row changed. */
    void changed(RowBuffer fitted, long since) {
        if (changedKeys != null) {
            changedKeys.row(keyOf(fitted).timeCell(since));
        }
    }

    /** The key's cells, valid until the next call. */
    RowBuffer keyOf(RowBuffer fitted) {
        digest.keyCells(fitted.array(), 0, fitted.size(), key.clear());
        return key;
    }

    /** Stores what the rows so far have added to the bookkeeping. */
    void settle() {
        misfits.apply();
        misfits = new Misfits(work, mirror);
        if (mirror.lastRowId != savedRowId) {
            Mirrors.save(work, mirror);
            savedRowId = mirror.lastRowId;
        }
    }
}
