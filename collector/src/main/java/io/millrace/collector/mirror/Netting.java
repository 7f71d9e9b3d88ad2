package io.millrace.collector.mirror;

import io.millrace.proto.batch.Op;
import io.millrace.proto.row.RowBuffer;
import org.jspecify.annotations.Nullable;

/** Turns the sorted changes of a keyed table into versions. */
final class Netting {
    private final Versions versions;
    private final boolean mirrorIsExact;
    private final @Nullable DeferredOrder deferred;
    private final NetEffect effect = new NetEffect();
    private final RowBuffer state = new RowBuffer();
    private long transaction;

    Netting(Versions versions, boolean keyDeferred, boolean mirrorIsExact) {
        this.versions = versions;
        this.mirrorIsExact = mirrorIsExact;
        this.deferred = keyDeferred ? new DeferredOrder() : null;
    }

    void add(Change change) {
        Op op = change.op();
        if (!Change.isImage(op)) {
            settle();
            versions.add(
                    op == Op.PUT ? Versions.Turn.PUT : Versions.Turn.REMOVE, change.copyRowTo(state), change.time());
        } else if (deferred != null) {
            deferred.add(change);
        } else {
            // A row's lock keeps one transaction's changes to it together.
            if (change.transaction() != transaction) {
                settle();
                transaction = change.transaction();
            }
            effect.add(change);
        }
    }

    void endKey() {
        settle();
        versions.endKey();
    }

    private void settle() {
        if (deferred != null) {
            deferred.report(versions, mirrorIsExact);
        }
        effect.report(versions);
        effect.clear();
    }
}
