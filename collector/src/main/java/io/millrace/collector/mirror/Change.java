package io.millrace.collector.mirror;

import io.millrace.collector.sort.Entries;
import io.millrace.collector.sort.Sorter;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import java.util.Arrays;

/** A sorter entry for a row: after its key come the cut and ordinal, then op, copies, transaction, time and the row. */
final class Change {
    private static final int OP = Sorter.RANK_BYTES;
    private static final int COPIES = OP + 1;
    private static final int TRANSACTION = COPIES + 4;
    private static final int TIME = TRANSACTION + 8;
    private static final int ROW = TIME + 8;

    private final Long2LongMap transactionTimes;
    private byte[] bytes = new byte[0];
    private int at;
    private int end;

    Change(Long2LongMap transactionTimes) {
        this.transactionTimes = transactionTimes;
    }

    /** Completes an entry that so far holds its key, up to the row. */
    static RowBuffer write(RowBuffer entry, int cut, long ordinal, Op op, int copies, long transaction, long time) {
        return entry.putInt(cut)
                .putLong(ordinal ^ Long.MIN_VALUE)
                .putByte(op.code())
                .putInt(copies)
                .putLong(transaction)
                .putLong(time);
    }

    static boolean isImage(Op op) {
        return op == Op.INSERT || op == Op.DELETE;
    }

    Change at(Entries entries) {
        bytes = entries.array();
        at = entries.rankOffset();
        end = entries.end();
        return this;
    }

    boolean isInFirstCut() {
        return BigEndian.getInt(bytes, at) == 1;
    }

    Op op() {
        return Op.of(bytes[at + OP]);
    }

    /** How many copies of the row it adds: negative for a delete. */
    int effect() {
        int copies = BigEndian.getInt(bytes, at + COPIES);
        return op() == Op.DELETE ? -copies : copies;
    }

    long transaction() {
        return BigEndian.getLong(bytes, at + TRANSACTION);
    }

    /** For an image, the time of its transaction's last change. */
    long time() {
        return isImage(op()) ? transactionTimes.get(transaction()) : BigEndian.getLong(bytes, at + TIME);
    }

    RowBuffer copyRowTo(RowBuffer row) {
        return row.clear().put(bytes, at + ROW, end - at - ROW);
    }

    boolean hasRow(RowBuffer row) {
        return Arrays.equals(bytes, at + ROW, end, row.array(), 0, row.size());
    }
}
