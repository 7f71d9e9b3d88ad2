package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig.Deletes;
import io.millrace.collector.CollectorConfig.Merge;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import java.util.List;
import java.util.Map;

/** The stages of a keyed mirror's load, and the statements that apply them. */
final class Merging {
    /** Each key's last row: the mirror's columns, then {@link Added#SURE} and {@link Added#BORN}. */
    final Stage written;

    /** Keys whose last version is a delete, with its time. */
    final Stage deleted;

    final Stage versions;

    /** Whether any staged row may turn out to be no change. */
    boolean anyUnsure;

    private final Work work;
    private final Dialect dialect;
    private final Mirror mirror;
    private final MirrorWriter writer;
    private final Merge merge;
    private final Columns key;
    private final Columns whole;

    Merging(MirrorWriter writer, Merge merge) {
        this.writer = writer;
        this.merge = merge;
        work = writer.work();
        dialect = work.dialect();
        mirror = writer.mirror();
        List<StoredColumn> columns = Added.after(mirror.stored(), mirror.added());
        key = Columns.of(dialect, mirror.key());
        whole = Columns.of(dialect, columns);
        written = new Stage(work, mirror.own("written"), Added.after(columns, List.of(Added.SURE, Added.BORN)));
        deleted = new Stage(work, mirror.own("deleted"), Added.after(mirror.keyCells(), List.of(Added.AT)));
        versions = new Stage(work, mirror.own("versions"), History.staged(mirror));
    }

    void apply() {
        if (!versions.isEmpty()) {
            History.record(work, mirror, versions, this::dropUnrealVersions);
        }
        work.session().lookingUp(written.rows() + deleted.rows(), this::applyToMirror);
    }

    private void applyToMirror() {
        boolean flagging = writer.needs().deletes() == Deletes.FLAG;
        if (!deleted.isEmpty() && !flagging) {
            writer.counts().deleted += work.run(dialect.delete(mirror.table, deleted.sql(), key.match("t", "s")));
        }
        if (!written.isEmpty()) {
            write();
        }
        if (!deleted.isEmpty() && flagging) {
            Map<String, String> flag = Map.of(
                    "_deleted_at",
                    "s._m_at",
                    "_changed_at",
                    "s._m_at",
                    "_loaded_at",
                    dialect.timestamp(Micros.toInstant(writer.loadedAt())));
            writer.counts().deleted += work.run(dialect.update(
                    mirror.table, flag, deleted.sql(), key.match("t", "s") + " AND t._deleted_at IS NULL"));
        }
    }

    private void dropUnrealVersions() {
        if (anyUnsure) {
            String unreal = "%s AND (t._m_in_doubt OR NOT (t._m_sure OR t._m_gone OR %s))"
                    .formatted(key.match("t", "s"), replaces());
            work.run(dialect.delete(versions.table(), History.openVersions(work, mirror), unreal));
        }
        if (merge == Merge.UPDATE_ONLY) {
            work.run("DELETE FROM %s AS t WHERE NOT EXISTS (SELECT 1 FROM %s s WHERE %s)"
                    .formatted(versions.sql(), mirror.liveRows(dialect), key.match("t", "s")));
        }
    }

    private void write() {
        String flagged = mirror.hasDeleteTime ? "t._deleted_at IS NOT NULL" : "FALSE";
        Map<String, String> assignments = whole.assignedFrom("s");
        if (mirror.hasInsertTime) {
            assignments.put(
                    Added.INSERTED_AT.name(),
                    "CASE WHEN s._m_born OR " + flagged + " THEN s._inserted_at ELSE t._inserted_at END");
        }
        String condition = key.match("t", "s")
                + (anyUnsure ? " AND (s._m_sure OR %s OR %s)".formatted(flagged, replaces()) : "")
                + (merge == Merge.UPDATE_ONLY ? " AND NOT (" + flagged + ")" : "");
        long updated = work.run(dialect.update(mirror.table, assignments, written.sql(), condition));
        writer.counts().updated += updated;
        if (updated < written.rows() && merge != Merge.UPDATE_ONLY) {
            writer.counts().inserted += work.run(
                    "INSERT INTO %1$s (%2$s) SELECT %3$s FROM %4$s s WHERE NOT EXISTS (SELECT 1 FROM %1$s t WHERE %5$s)"
                            .formatted(
                                    work.name(mirror.table),
                                    whole.list(),
                                    whole.list("s"),
                                    written.sql(),
                                    key.match("t", "s")));
        }
    }

    /** Whether a row that may be no change takes the place of the one that the mirror has. */
    private String replaces() {
        Columns data = Columns.of(dialect, mirror.stored());
        return merge == Merge.INSERT_ONLY ? "FALSE" : dialect.differs(data.each("t"), data.each("s"));
    }
}
