package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.UUID;

/** Applies changes to a table without a key, one distinct row at a time. Of equal rows, a delete takes the newest. */
final class BagLoad implements TableLoad {
    private static final int USUAL_TRANSACTIONS = 4;

    private final Work work;
    private final Mirror mirror;
    private final MirrorWriter writer;
    private final Long2LongMap transactionTimes;
    private final RowDigest digest;
    private final Stage deleted;
    private final long lastOldRowId;
    private final RowBuffer row = new RowBuffer();
    private final RowBuffer entry = new RowBuffer();

    /** The net copies of each transaction, in the order of their last changes. */
    private final Long2LongLinkedOpenHashMap copies = new Long2LongLinkedOpenHashMap(USUAL_TRANSACTIONS);

    private final LongArrayList insertTimes = new LongArrayList();

    BagLoad(MirrorWriter writer, Long2LongMap transactionTimes) {
        this.writer = writer;
        this.transactionTimes = transactionTimes;
        work = writer.work();
        mirror = writer.mirror();
        digest = new RowDigest(mirror.shape);
        deleted = new Stage(work, mirror.own("deleted"), List.of(Added.ROW_HASH, Added.NUMBER, Added.AT));
        lastOldRowId = mirror.lastRowId;
    }

    @Override
    public void add(Change change) {
        if (copies.isEmpty()) {
            change.copyRowTo(row);
        }
        copies.putAndMoveToLast(change.transaction(), copies.get(change.transaction()) + change.effect());
    }

    @Override
    public void endGroup() {
        if (copies.isEmpty()) {
            return;
        }
        long oldCopies = 0;
        long firstTime = transactionTimes.get(copies.firstLongKey());
        while (!copies.isEmpty()) {
            long time = transactionTimes.get(copies.firstLongKey());
            long net = copies.removeFirstLong();
            for (; net > 0; net--) {
                insertTimes.add(time);
            }
            int cancelled = (int) Math.min(-net, insertTimes.size());
            insertTimes.size(insertTimes.size() - cancelled);
            oldCopies += -net - cancelled;
        }
        for (int i = 0; i < insertTimes.size(); i++) {
            writer.insert(row.array(), 0, row.size(), insertTimes.getLong(i));
        }
        insertTimes.clear();
        if (oldCopies > 0) {
            UUID hash = digest.identity(row.array(), 0, row.size());
            deleted.row(entry.clear().uuidCell(hash).longCell(oldCopies).timeCell(firstTime));
            writer.misfits().replace(row);
        }
    }

    @Override
    public void apply() {
        if (deleted.isEmpty()) {
            return;
        }
        Stage doomed = new Stage(work, mirror.own("doomed"), List.of(Added.ROW_ID, Added.AT));
        doomed.insert("""
                SELECT _row_id, _m_at FROM (
                    SELECT m._row_id, d._m_at, d._m_number,
                           row_number() OVER (PARTITION BY m._row_hash ORDER BY m._row_id DESC) AS place
                    FROM %s m JOIN %s d ON m._row_hash = d._row_hash
                    WHERE m._row_id <= %s) copies
                WHERE place <= _m_number""".formatted(work.name(mirror.table), deleted.sql(), lastOldRowId));
        writer.counts().deleted += work.run(work.dialect().delete(mirror.table, doomed.sql(), "t._row_id = s._row_id"));
        Stage changedKeys = writer.changedKeys();
        if (changedKeys != null) {
            changedKeys.insert("SELECT _row_id, _m_at FROM " + doomed.sql());
        }
    }
}
