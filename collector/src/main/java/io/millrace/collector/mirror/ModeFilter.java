package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig.Deletes;
import io.millrace.collector.CollectorConfig.Merge;
import io.millrace.proto.row.RowBuffer;

/** Drops the versions that a mirror's {@code deletes} and {@code merge} leave out, as far as a load alone can tell. */
final class ModeFilter implements Versions {
    private final Versions next;
    private final Deletes deletes;
    private final Merge merge;
    private boolean live;
    private boolean deleted;

    ModeFilter(Versions next, Deletes deletes, Merge merge) {
        this.next = next;
        this.deletes = deletes;
        this.merge = merge;
    }

    @Override
    public void doubt() {
        // A mirror that keeps deleted rows has the key either way, so it cannot settle the doubt.
        if (deletes == Deletes.APPLY) {
            next.doubt();
        }
    }

    @Override
    public void add(Turn turn, RowBuffer row, long time) {
        if (turn.isGone()) {
            if (deletes != Deletes.IGNORE) {
                live = false;
                deleted = true;
                next.add(turn, row, time);
            }
        } else if (!(merge == Merge.INSERT_ONLY && live) && !(merge == Merge.UPDATE_ONLY && deleted)) {
            live = true;
            boolean mayBeThere = deletes == Deletes.IGNORE || merge == Merge.UPDATE_ONLY;
            boolean dependsOnMirror = turn == Turn.INSERT ? mayBeThere : merge == Merge.INSERT_ONLY;
            next.add(dependsOnMirror ? Turn.PUT : turn, row, time);
        }
    }

    @Override
    public void endKey() {
        live = false;
        deleted = false;
        next.endKey();
    }
}
