package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowCheck;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sets aside the values of one mirror that the warehouse cannot hold, and keeps {@code millrace.misfits} current. */
public final class Misfits {
    private static final List<StoredColumn> FOUND = List.of(
            new StoredColumn("row_key", Kind.TEXT),
            new StoredColumn("column_name", Kind.TEXT),
            new StoredColumn("original", Kind.TEXT),
            new StoredColumn("changed_at", Kind.TIMESTAMPTZ),
            new StoredColumn("in_use", Kind.INT32),
            new StoredColumn("row_hash", Kind.UUID),
            new StoredColumn("checksum", Kind.INT64));

    /** What a row's use calls for. */
    enum Use {
        /** Nothing is recorded: the row is being deleted, or was recorded already. */
        SILENT,
        PAST,
        CURRENT
    }

    private final Work work;
    private final Mirror mirror;
    private final List<@Nullable Predicate<RowReader>> limits = new ArrayList<>();
    private final boolean passesThrough;
    private final RowCheck check;
    private final RowDigest digest;
    private final RowReader cells = new RowReader();
    private final RowBuffer entry = new RowBuffer();
    private final Stage found;
    private final Stage replaced;

    Misfits(Work work, Mirror mirror) {
        this.work = work;
        this.mirror = mirror;
        mirror.shape.types().forEach(type -> limits.add(work.dialect().limit(type)));
        passesThrough = work.dialect().checksCells() && limits.stream().allMatch(Objects::isNull);
        check = new RowCheck(mirror.shape);
        digest = new RowDigest(mirror.shape);
        found = new Stage(work, mirror.own("misfits"), FOUND);
        replaced = new Stage(work, mirror.own("replaced"), List.of(new StoredColumn("row_hash", Kind.UUID)));
    }

    /** A query for the row hash and the checksum of each of a mirror's current misfits. */
    public static String current(Work work, Mirror mirror) {
        return "SELECT t.row_hash, t.checksum FROM " + work.name(Bookkeeping.MISFITS) + " t WHERE t.is_current AND "
                + of(work, mirror);
    }

    static void forgetAll(Work work, Mirror mirror) {
        if (mirror.hasMisfits) {
            work.run("UPDATE " + work.name(Bookkeeping.MISFITS) + " AS t SET is_current = FALSE WHERE "
                    + of(work, mirror));
        }
    }

    /** Sets {@code fitted} to the row with NULL for each misfit. Returns false if one is in the key. */
    boolean fit(byte[] row, int offset, int length, long time, Use use, RowBuffer fitted) {
        fitted.clear();
        if (passesThrough && RowReader.plainCells(row, offset, length) == limits.size()) {
            fitted.put(row, offset, length);
            return true;
        }
        check.require(row, offset, length);
        boolean keyFits = true;
        int copied = offset;
        int place = 0;
        for (cells.reset(row, offset, length); cells.next(); place++) {
            Predicate<RowReader> limit = limits.get(place);
            if (cells.isMisfit() || (limit != null && cells.hasValue() && !limit.test(cells))) {
                fitted.put(row, copied, cells.offset() - 4 - copied).nullCell();
                copied = cells.offset() + cells.length();
                keyFits &= !mirror.shape.key().contains(place);
                if (use != Use.SILENT) {
                    record(row, offset, length, place, time, use);
                }
            }
        }
        fitted.put(row, copied, offset + length - copied);
        return keyFits;
    }

    /** Notes that a key's row, or a copy in a bag, is replaced or deleted. */
    void replace(RowBuffer row) {
        if (mirror.hasMisfits) {
            UUID hash = digest.identity(row.array(), 0, row.size());
            replaced.row(entry.clear().uuidCell(hash));
        }
    }

    /** Comes after the mirror has been written. */
    void apply() {
        Dialect dialect = work.dialect();
        String sameRow = of(work, mirror) + " AND t.row_hash = s.row_hash";
        if (!replaced.isEmpty()) {
            String lastCopy = mirror.isBag()
                    ? " AND NOT EXISTS (SELECT 1 FROM " + work.name(mirror.table) + " m WHERE m._row_hash = s.row_hash)"
                    : "";
            work.run(dialect.update(
                    Bookkeeping.MISFITS, Map.of("is_current", "FALSE"), replaced.sql(), sameRow + lastCopy));
        }
        if (found.isEmpty()) {
            return;
        }
        work.run(dialect.delete(Bookkeeping.MISFITS, found.sql(), sameRow + " AND t.checksum = s.checksum"));
        work.run("""
                INSERT INTO %s
                SELECT %s, %s, min(row_key), min(column_name), min(original), max(changed_at),
                       CASE WHEN max(in_use) = 1 THEN TRUE ELSE FALSE END, row_hash, checksum
                FROM %s GROUP BY row_hash, checksum""".formatted(
                        work.name(Bookkeeping.MISFITS),
                        dialect.text(mirror.table.schema()),
                        dialect.text(mirror.table.name()),
                        found.sql()));
        if (!mirror.hasMisfits) {
            mirror.hasMisfits = true;
            Mirrors.save(work, mirror);
        }
    }

    private static String of(Work work, Mirror mirror) {
        return "t.source = %s AND t.mirror = %s"
                .formatted(
                        work.dialect().text(mirror.table.schema()),
                        work.dialect().text(mirror.table.name()));
    }

    private void record(byte[] row, int offset, int length, int place, long time, Use use) {
        digest.keyCells(row, offset, length, entry.clear());
        String key = mirror.describeKey(new RowReader().reset(entry));
        MirrorColumn column = mirror.columns.get(place);
        UUID hash = digest.identity(row, offset, length);
        found.row(entry.clear()
                .textCell(key)
                .textCell(column.name())
                .textCell(CellText.of(column.source().type(), cells))
                .timeCell(time)
                .intCell(use == Use.CURRENT ? 1 : 0)
                .uuidCell(hash)
                .longCell(digest.lossAsNull(place, cells)));
    }
}
