package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig.Deletes;
import io.millrace.collector.CollectorConfig.Merge;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import org.jspecify.annotations.Nullable;

/** Stages the last version of each key for the mirror, and every version for its history. */
final class KeyedLoad implements TableLoad, Versions {
    private final Mirror mirror;
    private final MirrorWriter writer;
    private final Netting netting;
    private final Merging stages;
    private final boolean flagging;
    private final boolean beginsReload;
    private final @Nullable RowSink seen;

    /** Whether a key whose first change is an insert may go straight in: if the mirror has it, the load will fail. */
    private final boolean trusting;

    private final RowBuffer held = new RowBuffer();
    private final RowBuffer fitted = new RowBuffer();

    /** Where deletes are flagged: the staged form of the row that the key's last delete took, if it is in this load. */
    private final RowBuffer beforeDelete = new RowBuffer();

    // The key in hand: how many versions it has had, and the last of them.
    private long count;
    private boolean inDoubt;
    private boolean sinceReload;
    private Turn first = Turn.PUT;
    private Turn last = Turn.PUT;
    private long firstTime;
    private long lastTime;
    private long lastStart;
    private long insertedAt;
    private boolean born;

    /** If the load's first cut {@code beginsReload}, rows that changed in it may have vanished unseen before its end. */
    KeyedLoad(MirrorWriter writer, boolean careful, boolean beginsReload) {
        this.beginsReload = beginsReload;
        this.writer = writer;
        mirror = writer.mirror();
        Needs needs = writer.needs();
        Merge merge = mirror.loaded ? needs.merge() : Merge.UPSERT;
        boolean exact = mirror.state == Mirror.State.CURRENT;
        flagging = needs.deletes() == Deletes.FLAG;
        trusting = exact
                && !careful
                && !mirror.hasDeleteTime
                && writer.work().dialect().enforcesKeys();
        Versions versions = needs.isExactCopy() ? this : new ModeFilter(this, needs.deletes(), merge);
        netting = new Netting(versions, mirror.shape.keyDeferred(), exact);
        stages = new Merging(writer, merge);
        seen = mirror.isComparing() ? writer.work().session().bulk(mirror.seenKeys(), mirror.keyCells()) : null;
    }

    @Override
    public void add(Change change) {
        sinceReload |= !(beginsReload && change.isInFirstCut() && Change.isImage(change.op()));
        netting.add(change);
    }

    @Override
    public void endGroup() {
        netting.endKey();
    }

    @Override
    public void apply() {
        stages.apply();
    }

    @Override
    public void doubt() {
        inDoubt = true;
        stages.anyUnsure = true;
    }

    @Override
    public void add(Turn turn, RowBuffer row, long time) {
        if (count == 0) {
            first = turn;
            firstTime = time;
            lastStart = time;
            insertedAt = time;
            born = turn == Turn.INSERT;
        } else if (turn.isGone() ? last.isGone() : !last.isGone() && row.sameAs(held)) {
            return;
        } else {
            supersede(turn, time);
        }
        count++;
        last = turn;
        lastTime = time;
        held.clear().put(row);
    }

    @Override
    public void endKey() {
        if (count > 0) {
            if (!inDoubt) {
                writer.misfits().replace(held);
            }
            if (fit(Misfits.Use.CURRENT)) {
                writer.changed(fitted, firstTime);
                if (seen != null && sinceReload && !last.isGone()) {
                    seen.row(writer.keyOf(fitted));
                }
                if (mirror.recording) {
                    stageVersion(true, 0);
                }
                if (!inDoubt) {
                    stageLast();
                }
            }
        }
        count = 0;
        inDoubt = false;
        sinceReload = false;
        beforeDelete.clear();
    }

    /** Lets go of the held version, because another follows it. */
    private void supersede(Turn turn, long time) {
        long start = Math.max(time, lastStart + 1);
        boolean staysFlagged = flagging && turn.isGone();
        if ((mirror.recording || staysFlagged) && fit(Misfits.Use.PAST)) {
            if (mirror.recording) {
                stageVersion(false, start);
            }
            if (staysFlagged) {
                beforeDelete.clear().put(asWritten());
            }
        }
        lastStart = start;
        if (last.isGone()) {
            insertedAt = time;
            born = true;
        }
    }

    private boolean fit(Misfits.Use use) {
        return writer.misfits()
                .fit(held.array(), 0, held.size(), lastTime, last.isGone() ? Misfits.Use.SILENT : use, fitted);
    }

    private boolean isSure() {
        boolean sure = count > 1 || last != Turn.PUT;
        stages.anyUnsure |= !sure;
        return sure;
    }

    private void stageVersion(boolean open, long until) {
        int size = fitted.size();
        fitted.timeCell(lastStart);
        if (open) {
            fitted.nullCell();
        } else {
            fitted.timeCell(until);
        }
        stages.versions.row(fitted.longCell(count)
                .booleanCell(last.isGone())
                .booleanCell(isSure())
                .booleanCell(inDoubt));
        fitted.truncate(size);
    }

    private RowBuffer asWritten() {
        return writer.withTimes(fitted, lastTime, insertedAt)
                .booleanCell(isSure())
                .booleanCell(born);
    }

    private void stageLast() {
        boolean isNew = trusting && first == Turn.INSERT;
        if (!last.isGone()) {
            if (isNew) {
                writer.insertWhole(writer.withTimes(fitted, lastTime, insertedAt));
            } else {
                stages.written.row(asWritten());
            }
        } else if (!isNew) {
            stages.deleted.row(writer.keyOf(fitted).timeCell(lastTime));
            if (beforeDelete.size() > 0) {
                stages.written.row(beforeDelete);
            }
        }
    }
}
