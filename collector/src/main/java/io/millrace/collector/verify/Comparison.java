package io.millrace.collector.verify;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Misfits;
import io.millrace.collector.mirror.Needs;
import io.millrace.collector.sort.Entries;
import io.millrace.collector.sort.Sorter;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.batch.Rows;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.Kind;
import io.millrace.v1.TableVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Compares a source table's digests with its mirror, as both stood at one cut. Every value is read back from the
 * warehouse; a misfit counts by the checksum that was stored with its text.
 */
public final class Comparison implements AutoCloseable {
    private static final int EXAMPLES = 20;
    private static final int UUID_CELL = 20;

    /** Whose word an entry is, which is also its rank. */
    private static final int MISFIT = 0;

    private static final int SOURCE = 1;
    private static final int WAREHOUSE = 2;

    private final Sorter sorter;
    private final RowBuffer entry = new RowBuffer();

    public Comparison(Sorter.Space space) {
        sorter = new Sorter(space);
    }

    public void digests(RowBuffer payload) {
        Rows.forEach(payload, asEntries(SOURCE));
    }

    /** The mirror must be at the cut that held the digests. Differences that its modes call for do not count. */
    public TableVerdict with(Work work, Mirror mirror, Needs needs) {
        readMirror(work, mirror);
        if (mirror.hasMisfits()) {
            List<StoredColumn> columns =
                    List.of(new StoredColumn("row_hash", Kind.UUID), new StoredColumn("checksum", Kind.INT64));
            Stage misfits = new Stage(work, "verified_misfits", columns);
            misfits.insert(Misfits.current(work, mirror));
            work.session().scan(misfits.table(), columns, asEntries(MISFIT));
        }
        return compare(mirror, needs);
    }

    @Override
    public void close() {
        sorter.close();
    }

    private void readMirror(Work work, Mirror mirror) {
        RowDigest digest = new RowDigest(mirror.shape());
        List<StoredColumn> columns = new ArrayList<>(mirror.stored());
        if (mirror.isBag()) {
            columns.add(Added.ROW_HASH);
        }
        if (mirror.hasDeleteTime() && !mirror.isBag()) {
            columns.add(Added.DELETED_AT);
        }
        boolean flags = columns.contains(Added.DELETED_AT);
        RowReader cells = new RowReader();
        work.session().scan(mirror.table(), columns, (row, offset, length) -> {
            if (flags && lastCell(cells.reset(row, offset, length)).hasValue()) {
                return;
            }
            UUID identity = mirror.isBag()
                    ? rowHash(lastCell(cells.reset(row, offset, length)))
                    : digest.identity(row, offset, length);
            entry.clear().uuidCell(identity);
            add(WAREHOUSE).longCell(digest.digest(row, offset, length));
            digest.keyCells(row, offset, length, entry);
            sorter.add(0, entry, UUID_CELL);
        });
    }

    private static RowReader lastCell(RowReader cells) {
        boolean more = true;
        while (more) {
            more = cells.next();
        }
        return cells;
    }

    private static UUID rowHash(RowReader cell) {
        return cell.hasValue() ? cell.asUuid() : new UUID(0, 0);
    }

    /** Takes rows of an identity, a digest and perhaps a key. */
    private RowSink asEntries(int side) {
        return (row, offset, length) -> {
            entry.clear().put(row, offset, UUID_CELL);
            add(side).put(row, offset + UUID_CELL, length - UUID_CELL);
            sorter.add(0, entry, UUID_CELL);
        };
    }

    private RowBuffer add(int side) {
        return entry.putInt(side).putLong(0);
    }

    private TableVerdict compare(Mirror mirror, Needs needs) {
        TableVerdict.Builder verdict =
                TableVerdict.newBuilder().setTable(mirror.table().toString());
        Entries entries = sorter.sorted();
        RowBuffer group = new RowBuffer();
        RowBuffer key = new RowBuffer();
        RowReader cells = new RowReader();
        boolean more = entries.next();
        while (more) {
            entries.continues(group);
            long lost = 0;
            long expected = 0;
            long inSource = 0;
            long inWarehouse = 0;
            long equal = 0;
            do {
                int rest = entries.rankOffset() + Sorter.RANK_BYTES;
                cells.reset(entries.array(), rest, entries.end() - rest).next();
                switch (BigEndian.getInt(entries.array(), entries.rankOffset())) {
                    case MISFIT -> lost += cells.asLong();
                    case SOURCE -> {
                        inSource++;
                        expected = cells.asLong();
                    }
                    default -> {
                        inWarehouse++;
                        equal += cells.asLong() + lost == expected ? 1 : 0;
                    }
                }
                int keyStart = cells.offset() + cells.length();
                key.clear().put(entries.array(), keyStart, entries.end() - keyStart);
                more = entries.next();
            } while (more && entries.continues(group));
            long paired = Math.min(inSource, inWarehouse);
            long different = needs.merge() == CollectorConfig.Merge.INSERT_ONLY ? 0 : Math.max(0, paired - equal);
            long missing = needs.merge() == CollectorConfig.Merge.UPDATE_ONLY ? 0 : inSource - paired;
            long extra = inWarehouse
                    - Math.max(
                            paired, needs.deletes() == CollectorConfig.Deletes.IGNORE ? Math.min(1, inWarehouse) : 0);
            verdict.setSourceRows(verdict.getSourceRows() + inSource)
                    .setMissing(verdict.getMissing() + missing)
                    .setExtra(verdict.getExtra() + extra)
                    .setDifferent(verdict.getDifferent() + different);
            if (different + missing + extra > 0 && verdict.getExamplesCount() < EXAMPLES && !mirror.isBag()) {
                String what = different > 0 ? "different" : missing > 0 ? "missing" : "extra";
                verdict.addExamples(what + ": " + mirror.describeKey(cells.reset(key)));
            }
        }
        return verdict.build();
    }
}
