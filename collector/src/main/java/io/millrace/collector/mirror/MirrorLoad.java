package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.sort.Entries;
import io.millrace.collector.sort.Sorter;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Rows;
import io.millrace.proto.batch.Sealed;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.v1.CutEnd;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Applies some closed cuts of one source to its mirrors and histories, within the caller's transaction. */
public final class MirrorLoad implements AutoCloseable {
    /** The rank of a range's rows: after every change of their cut. */
    private static final long END_OF_CUT = Long.MAX_VALUE;

    /**
     * What a load did, for the models.
     *
     * @param changedKeys for each watched mirror that changed: its key columns, and {@link Added#AT}. A key may repeat
     * @param emptied mirrors whose rows were all removed, without being listed
     * @param reshaped whether any mirror's columns may have changed, or its load has ended
     */
    public record Outcome(
            Map<Table, Stage> changedKeys, Set<Table> emptied, boolean reshaped, Map<Table, Counts> counts) {
        public static final Outcome NOTHING = new Outcome(Map.of(), Set.of(), false, Map.of());
    }

    private static final class Target {
        final Mirror mirror;
        final MirrorWriter writer;
        final RowDigest digest;
        boolean hasChanges;

        Target(MirrorWriter writer) {
            this.mirror = writer.mirror();
            this.writer = writer;
            this.digest = new RowDigest(mirror.shape);
        }
    }

    private final Work work;
    private final Catalog catalog;
    private final Sorter.Space space;
    private final boolean careful;
    private final IntPredicate leftOut;
    private final Sorter sorter;
    private final long loadedAt = Micros.now();
    private final Int2ObjectMap<Target> targets = new Int2ObjectOpenHashMap<>();
    private final Long2LongOpenHashMap transactionTimes = new Long2LongOpenHashMap();
    private final Set<Integer> announced = new HashSet<>();
    private final Set<Table> emptied = new HashSet<>();
    private final RowBuffer entry = new RowBuffer();
    private CutEnd cut = CutEnd.getDefaultInstance();
    private Set<Integer> voided = Set.of();
    private int cutNumber;

    /**
     * Begins a load. A {@code careful} one does not trust that an inserted key is new to the mirror, which someone may have
     * edited, and blames each refusal on the right table.
     *
     * @param leftOut tells the tables whose changes give only their times
     */
    public MirrorLoad(Work work, Catalog catalog, Sorter.Space space, boolean careful, IntPredicate leftOut) {
        this.leftOut = leftOut;
        this.work = work;
        this.catalog = catalog;
        this.space = space;
        this.careful = careful;
        this.sorter = new Sorter(space);
        transactionTimes.defaultReturnValue(Long.MIN_VALUE);
    }

    /** Only a load's first cut may announce reloads and departures, and only its last may end a reload. */
    public void beginCut(CutEnd end) {
        if (cutNumber++ == 0) {
            catalog.announce(end, careful).forEach(mirror -> emptied.add(mirror.table));
            end.getReloadsList().forEach(reload -> announced.add(reload.getTable()));
        }
        cut = end;
        voided = Set.copyOf(end.getVoidedList());
    }

    /** The time of a transaction's last change. */
    public long timeOf(long transaction) {
        return transactionTimes.get(transaction);
    }

    public void changes(RowBuffer payload) {
        for (Changes changes = new Changes(payload); changes.next(); ) {
            Op op = changes.op();
            if (op == Op.TRUNCATE) {
                throw new UserException("Cannot load a truncate mark from this agent.", "Upgrade the collector.");
            }
            if (Change.isImage(op) && changes.time() > transactionTimes.get(changes.transaction())) {
                transactionTimes.put(changes.transaction(), changes.time());
            }
            Target target = leftOut.test(changes.table()) ? null : target(changes.table());
            if (target != null && (voided.isEmpty() || !voided.contains(changes.table()))) {
                int keyLength = beginEntry(target, changes.array(), changes.rowOffset(), changes.rowLength());
                Change.write(
                                entry,
                                cutNumber,
                                changes.ordinal(),
                                op,
                                changes.copies(),
                                changes.transaction(),
                                changes.time())
                        .put(changes.array(), changes.rowOffset(), changes.rowLength());
                sorter.add(changes.table(), entry, keyLength);
            }
        }
    }

    public void range(int table, RowBuffer payload) {
        Target target = announced(table);
        long time = cut.getSourceTime();
        if (target.mirror.isBag() || !(target.mirror.indexed || target.hasChanges)) {
            on(
                    target,
                    () -> Rows.forEach(
                            payload, (row, offset, length) -> target.writer.insert(row, offset, length, time)));
        } else {
            Rows.forEach(payload, (row, offset, length) -> addState(sorter, target, Op.PUT, row, offset, length));
        }
    }

    /** Whether it has done nothing but copy new rows of tables that have more to come. */
    public boolean isOnlyCopying() {
        return !targets.isEmpty()
                && cut.getReloadedCount() == 0
                && !cut.hasProof()
                && targets.values().stream().allMatch(target -> !target.hasChanges && !target.mirror.loaded);
    }

    public Outcome finish() {
        targets.values().forEach(target -> on(target, target.writer::settle));
        apply(sorter);
        for (int table : cut.getReloadedList()) {
            Target target = announced(table);
            on(target, () -> {
                if (target.mirror.isComparing() && target.writer.needs().deletes() != CollectorConfig.Deletes.IGNORE) {
                    removeUnseen(target);
                }
                catalog.endLoad(target.mirror);
            });
        }
        work.session().flush();
        Map<Table, Stage> changedKeys = new HashMap<>();
        Map<Table, Counts> counts = new HashMap<>();
        for (Target target : targets.values()) {
            counts.put(target.mirror.table, target.writer.counts());
            Stage keys = target.writer.changedKeys();
            if (keys != null && !keys.isEmpty()) {
                changedKeys.put(target.mirror.table, keys);
            }
        }
        return new Outcome(changedKeys, emptied, !announced.isEmpty() || cut.getReloadedCount() > 0, counts);
    }

    @Override
    public void close() {
        sorter.close();
    }

    private void on(Target target, Runnable part) {
        TableFailure.blaming(work, careful, target.mirror.streamId, target.mirror.shape.name(), part);
    }

    private Target announced(int table) {
        Target target = target(table);
        if (target == null) {
            throw new Sealed.DamagedException("Invalid batch: table " + table + " was not announced", null);
        }
        return target;
    }

    private @Nullable Target target(int table) {
        Target target = targets.get(table);
        if (target == null) {
            Mirror mirror = catalog.find(table);
            if (mirror != null) {
                target = new Target(new MirrorWriter(work, mirror, loadedAt, catalog.needs(mirror)));
                targets.put(table, target);
            }
        }
        return target;
    }

    private int beginEntry(Target target, byte[] row, int offset, int length) {
        target.hasChanges = true;
        target.digest.key(row, offset, length, entry.clear());
        return entry.size();
    }

    private void addState(Sorter into, Target target, Op op, byte[] row, int offset, int length) {
        int keyLength = beginEntry(target, row, offset, length);
        Change.write(entry, cutNumber, END_OF_CUT, op, 1, 0, cut.getSourceTime())
                .put(row, offset, length);
        into.add(target.mirror.streamId, entry, keyLength);
    }

    private void apply(Sorter sorted) {
        Entries entries = sorted.sorted();
        AtomicBoolean more = new AtomicBoolean(entries.next());
        while (more.get()) {
            Target target = targets.get(entries.table());
            on(target, () -> more.set(apply(target, entries)));
        }
    }

    /** Applies the entries of one table, and returns whether another's follow. */
    private boolean apply(Target target, Entries entries) {
        int table = entries.table();
        catalog.index(target.mirror);
        TableLoad load = target.mirror.isBag()
                ? new BagLoad(target.writer, transactionTimes)
                : new KeyedLoad(target.writer, careful, announced.contains(table));
        Change change = new Change(transactionTimes);
        RowBuffer group = new RowBuffer();
        entries.continues(group);
        boolean more;
        do {
            if (!entries.continues(group)) {
                load.endGroup();
            }
            if (change.at(entries).time() != Changes.NEVER) {
                load.add(change);
            }
            more = entries.next();
        } while (more && entries.table() == table);
        load.endGroup();
        load.apply();
        target.writer.settle();
        return more;
    }

    /** Ends a reload: the rows that were in no range and no change are no longer in the source. */
    private void removeUnseen(Target target) {
        Mirror mirror = target.mirror;
        Columns key = Columns.of(work.dialect(), mirror.key());
        work.session().analyze(mirror.seenKeys(), Long.MAX_VALUE);
        Stage unseen = new Stage(work, mirror.own("unseen"), mirror.stored());
        unseen.insert("SELECT %s FROM %s t WHERE NOT EXISTS (SELECT 1 FROM %s s WHERE %s)"
                .formatted(
                        Columns.of(work.dialect(), mirror.stored()).list("t"),
                        mirror.liveRows(work.dialect()),
                        work.name(mirror.seenKeys()),
                        key.match("t", "s")));
        try (Sorter removals = new Sorter(space)) {
            work.session()
                    .scan(
                            unseen.table(),
                            mirror.stored(),
                            (row, offset, length) -> addState(removals, target, Op.REMOVE, row, offset, length));
            apply(removals);
        }
    }
}
