package io.millrace.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.collector.ingest.Destination;
import io.millrace.collector.ingest.Progress;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.batch.Rows;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Position;
import io.millrace.v1.Reload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a warehouse holds, and the plainest reading of what a cut means for it. It is one transaction's copy. */
final class Mirrors implements Destination.Transaction {
    private record Change(int table, long ordinal, Op op, long key, long value) {}

    Progress progress = new Progress("shop", Position.getDefaultInstance(), 0, 0);
    Map<TableName, Map<Long, Long>> rows = new HashMap<>();

    /** The ordinal of each change that has been applied. */
    final Set<Long> applied = new HashSet<>();

    int loadsBegun;

    private final Map<Integer, TableName> names = new HashMap<>();
    private final Map<Long, Batch> spool = new HashMap<>();

    /** For each table that is being loaded, the keys that the source has been seen to have. */
    private final Map<TableName, Set<Long>> loading = new HashMap<>();

    private final List<Change> changes = new ArrayList<>();
    private final List<Change> ranges = new ArrayList<>();
    private CutEnd cut;

    Mirrors copy() {
        Mirrors copy = new Mirrors();
        copy.progress = progress;
        copy.rows = Shop.copy(rows);
        copy.applied.addAll(applied);
        copy.loadsBegun = loadsBegun;
        copy.names.putAll(names);
        copy.spool.putAll(spool);
        loading.forEach((table, seen) -> copy.loading.put(table, new HashSet<>(seen)));
        return copy;
    }

    boolean isCurrent() {
        return !rows.isEmpty() && loading.isEmpty();
    }

    @Override
    public void move(Progress from, Progress to) {
        if (!progress.durable().equals(from.durable()) || progress.applied() != from.applied()) {
            throw UserException.passing("Cannot load: the warehouse has moved.", "", null);
        }
        progress = to;
    }

    @Override
    public void beginEpoch() {
        names.clear();
    }

    @Override
    public void spool(List<Batch> batches) {
        batches.forEach(batch ->
                assertThat(spool.put(batch.getPosition().getSequence(), batch)).isNull());
    }

    @Override
    public Batch spooled(long sequence) {
        assertThat(spool).containsKey(sequence);
        return spool.get(sequence);
    }

    @Override
    public void clearSpool() {
        spool.clear();
    }

    @Override
    public void beginCut(CutEnd end) {
        if (cut != null) {
            assertThat(end.getReloadsList())
                    .as("reloads after a load's first cut")
                    .isEmpty();
            assertThat(cut.getReloadedList())
                    .as("reloads that end before its last")
                    .isEmpty();
        }
        endCut();
        cut = end;
        for (Reload reload : end.getReloadsList()) {
            TableName name = TableShape.from(reload.getShape()).name();
            names.put(reload.getTable(), name);
            rows.putIfAbsent(name, new TreeMap<>());
            loading.put(name, new HashSet<>());
            loadsBegun++;
        }
    }

    @Override
    public void apply(Batch batch) {
        RowBuffer payload = Payloads.unpack(batch, new RowBuffer(0));
        if (batch.getContent() == Batch.Content.CONTENT_RANGE) {
            Rows.forEach(
                    payload, (row, offset, length) -> ranges.add(change(batch.getTable(), 0, Op.PUT, row, offset)));
            return;
        }
        for (Changes entry = new Changes(payload); entry.next(); ) {
            if (!cut.getVoidedList().contains(entry.table())) {
                changes.add(change(entry.table(), entry.ordinal(), entry.op(), entry.array(), entry.rowOffset()));
            }
        }
    }

    @Override
    public boolean isOnlyCopying() {
        return cut.getReloadedCount() == 0 && !loading.isEmpty() && changes.isEmpty();
    }

    void endCut() {
        if (cut == null) {
            return;
        }
        changes.sort(Comparator.comparingLong(Change::ordinal));
        for (Change change : changes) {
            assertThat(applied.add(change.ordinal()))
                    .as("%s is applied once", change)
                    .isTrue();
            boolean beforeReload =
                    cut.getReloadsList().stream().anyMatch(reload -> reload.getTable() == change.table());
            write(change, !beforeReload);
        }
        ranges.forEach(row -> write(row, true));
        for (int table : cut.getReloadedList()) {
            rows.get(names.get(table)).keySet().retainAll(loading.remove(names.get(table)));
        }
        changes.clear();
        ranges.clear();
        cut = null;
    }

    private void write(Change change, boolean seen) {
        TableName name = names.get(change.table());
        assertThat(name).as("the table of %s", change).isNotNull();
        if (change.op() == Op.DELETE) {
            rows.get(name).remove(change.key());
        } else {
            rows.get(name).put(change.key(), change.value());
            if (seen && loading.containsKey(name)) {
                loading.get(name).add(change.key());
            }
        }
    }

    private static Change change(int table, long ordinal, Op op, byte[] row, int offset) {
        return new Change(table, ordinal, op, BigEndian.getLong(row, offset + 4), BigEndian.getLong(row, offset + 16));
    }
}
