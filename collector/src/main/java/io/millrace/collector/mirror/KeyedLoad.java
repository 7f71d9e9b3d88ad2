package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.row.RowBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Stages the last version of each key for the mirror, and every version for its history, then applies them. */
final class KeyedLoad implements TableLoad, Versions {
    private final Work work;
    private final Mirror mirror;
    private final MirrorWriter writer;
    private final Netting netting;

    /** Whether a key whose first change is an insert may go straight in: if the mirror has it, the load will fail. */
    private final boolean trusting;

    private final Stage written;
    private final Stage deleted;
    private final Stage versions;
    private final RowBuffer held = new RowBuffer();
    private final RowBuffer fitted = new RowBuffer();
    private boolean anyUnsure;
    private boolean anyInDoubt;

    // The key in hand: how many versions it has had, and the last of them.
    private long count;
    private boolean inDoubt;
    private Turn first = Turn.PUT;
    private Turn last = Turn.PUT;
    private long firstTime;
    private long lastTime;
    private long lastStart;
    private long insertedAt;
    private boolean born;

    KeyedLoad(MirrorWriter writer, boolean careful) {
        this.writer = writer;
        work = writer.work();
        mirror = writer.mirror();
        boolean exact = mirror.state == Mirror.State.CURRENT;
        trusting = exact && !careful && work.dialect().enforcesKeys();
        netting = new Netting(this, mirror.shape.keyDeferred(), exact);
        written = new Stage(
                work,
                mirror.own("written"),
                Added.after(Added.after(mirror.stored(), mirror.added()), List.of(Added.SURE, Added.BORN)));
        deleted = new Stage(work, mirror.own("deleted"), mirror.keyCells());
        versions = new Stage(work, mirror.own("versions"), History.staged(mirror));
    }

    @Override
    public void add(Change change) {
        netting.add(change);
    }

    @Override
    public void endGroup() {
        netting.endKey();
    }

    @Override
    public void doubt() {
        inDoubt = true;
        anyInDoubt = true;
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
            long start = Math.max(time, lastStart + 1);
            if (mirror.recording && fit(Misfits.Use.PAST)) {
                stageVersion(OptionalLong.of(start));
            }
            lastStart = start;
            if (last.isGone()) {
                insertedAt = time;
                born = true;
            }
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
                if (mirror.recording) {
                    stageVersion(OptionalLong.empty());
                }
                if (!inDoubt) {
                    stageLast();
                }
            }
        }
        count = 0;
        inDoubt = false;
    }

    @Override
    public void apply() {
        Dialect dialect = work.dialect();
        Columns key = Columns.of(dialect, mirror.key());
        if (!versions.isEmpty()) {
            History.record(work, mirror, versions, anyUnsure, anyInDoubt);
        }
        if (!deleted.isEmpty()) {
            work.run(dialect.delete(mirror.table, deleted.sql(), key.match("t", "s")));
        }
        if (written.isEmpty()) {
            return;
        }
        if (mirror.isComparing()) {
            work.run("INSERT INTO %s SELECT %s FROM %s"
                    .formatted(work.name(mirror.seenKeys()), key.list(), written.sql()));
        }
        Columns whole = Columns.of(dialect, Added.after(mirror.stored(), mirror.added()));
        if (update(key, whole) < written.rows()) {
            work.run(
                    "INSERT INTO %1$s (%2$s) SELECT %3$s FROM %4$s s WHERE NOT EXISTS (SELECT 1 FROM %1$s t WHERE %5$s)"
                            .formatted(
                                    work.name(mirror.table),
                                    whole.list(),
                                    whole.list("s"),
                                    written.sql(),
                                    key.match("t", "s")));
        }
    }

    private long update(Columns key, Columns whole) {
        Dialect dialect = work.dialect();
        Map<String, String> assignments = whole.assignedFrom("s");
        if (mirror.hasInsertTime) {
            assignments.put(
                    Added.INSERTED_AT.name(), "CASE WHEN s._m_born THEN s._inserted_at ELSE t._inserted_at END");
        }
        Columns data = Columns.of(dialect, mirror.stored());
        String changed =
                anyUnsure ? " AND (s._m_sure OR %s)".formatted(dialect.differs(data.each("t"), data.each("s"))) : "";
        return work.run(dialect.update(mirror.table, assignments, written.sql(), key.match("t", "s") + changed));
    }

    private boolean fit(Misfits.Use use) {
        return writer.misfits()
                .fit(held.array(), 0, held.size(), lastTime, last.isGone() ? Misfits.Use.SILENT : use, fitted);
    }

    private boolean isSure() {
        boolean sure = count > 1 || last != Turn.PUT;
        anyUnsure |= !sure;
        return sure;
    }

    private void stageVersion(OptionalLong until) {
        int size = fitted.size();
        fitted.timeCell(lastStart);
        if (until.isPresent()) {
            fitted.timeCell(until.getAsLong());
        } else {
            fitted.nullCell();
        }
        versions.row(fitted.longCell(count)
                .booleanCell(last.isGone())
                .booleanCell(isSure())
                .booleanCell(inDoubt));
        fitted.truncate(size);
    }

    private void stageLast() {
        boolean isNew = trusting && first == Turn.INSERT;
        if (last.isGone()) {
            if (!isNew) {
                deleted.row(writer.keyOf(fitted));
            }
        } else if (isNew) {
            writer.insertWhole(writer.withTimes(fitted, lastTime, insertedAt));
        } else {
            written.row(writer.withTimes(fitted, lastTime, insertedAt)
                    .booleanCell(isSure())
                    .booleanCell(born));
        }
    }
}
