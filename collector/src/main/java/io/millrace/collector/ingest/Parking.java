package io.millrace.collector.ingest;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.TableFailure;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;

/**
 * The tables of one source that the warehouse refuses. Their share of each cut waits in {@code millrace.parked}, so that
 * the others go on and no version is lost. It follows a transaction, and is read again if that is rolled back.
 */
final class Parking {
    private final Work work;
    private final String source;
    private final Catalog catalog;
    private final Int2ObjectMap<ParkedTable> tables = new Int2ObjectOpenHashMap<>();

    /** Those that this transaction is applying, and that have more waiting. */
    private final List<ParkedTable> behind = new ArrayList<>();

    /** Those that this transaction has already failed on. */
    private final Set<Integer> justStopped = new HashSet<>();

    Parking(Work work, String source, Catalog catalog) {
        this.work = work;
        this.source = source;
        this.catalog = catalog;
        TableStops.parked(work, source).forEach(this::hold);
    }

    List<Integer> tables() {
        return List.copyOf(tables.keySet());
    }

    boolean holds(int table) {
        return !tables.isEmpty() && tables.containsKey(table);
    }

    void stop(TableFailure failure) {
        if (!holds(failure.table())) {
            TableStops.park(work, source, failure, catalog);
            hold(failure.table(), failure.name());
        }
        justStopped.add(failure.table());
    }

    /** Takes the parked tables' share of a cut's end, and returns the rest. */
    CutEnd beginCut(CutEnd end) {
        CutEnd rest = end;
        for (ParkedTable table : List.copyOf(tables.values())) {
            if (!justStopped.contains(table.id()) && isOvertaken(table, end)) {
                giveUp(table);
            } else {
                table.beginCut(only(end, id -> id == table.id()));
                rest = only(rest, id -> id != table.id());
            }
        }
        return rest;
    }

    void changes(RowBuffer payload) {
        tables.values().forEach(table -> table.changes(payload));
    }

    void range(Batch batch) {
        tables.get(batch.getTable())
                .add(batch.toBuilder().clearPosition().clearCutEnd().build());
    }

    /** {@code times} gives each transaction's, which may be that of a change to another table. */
    void finish(LongUnaryOperator times) {
        tables.values().forEach(table -> table.finish(times));
        justStopped.clear();
        behind.forEach(table -> tables.put(table.id(), table));
        behind.clear();
    }

    /** Hands over a load's worth of what waits for a table. If that is all of it, the table is no longer parked. */
    void replay(int id, long bytes, Consumer<Batch> load) {
        ParkedTable table = tables.remove(id);
        if (table == null) {
            return;
        }
        if (table.replay(bytes, load)) {
            TableStops.release(work, source, id, catalog.tableOf(table.name()), "resumed", "");
        } else {
            behind.add(table);
        }
    }

    void giveUpAll() {
        List.copyOf(tables.values()).forEach(this::giveUp);
    }

    private void hold(int id, String name) {
        tables.put(id, new ParkedTable(work, source, id, name));
    }

    private void giveUp(ParkedTable table) {
        tables.remove(table.id());
        table.clear();
        TableStops.release(
                work,
                source,
                table.id(),
                catalog.tableOf(table.name()),
                "changes dropped",
                "those that waited while it was stopped");
    }

    /** Whether the cut lets go of the table, or starts it afresh: because a user asked, or under another number. */
    private static boolean isOvertaken(ParkedTable table, CutEnd end) {
        boolean asked = end.getProof().getTable() == table.id()
                && !end.getProof().getReloadCause().isEmpty();
        return end.getDeparturesList().stream().anyMatch(departure -> departure.getTable() == table.id())
                || end.getReloadsList().stream()
                        .anyMatch(reload -> reload.getTable() == table.id()
                                ? asked
                                : TableShape.from(reload.getShape())
                                        .name()
                                        .toString()
                                        .equals(table.name()));
    }

    private static CutEnd only(CutEnd end, IntPredicate kept) {
        return end.toBuilder()
                .clearStops()
                .clearReloads()
                .addAllReloads(end.getReloadsList().stream()
                        .filter(reload -> kept.test(reload.getTable()))
                        .toList())
                .clearDepartures()
                .addAllDepartures(end.getDeparturesList().stream()
                        .filter(gone -> kept.test(gone.getTable()))
                        .toList())
                .clearReloaded()
                .addAllReloaded(
                        end.getReloadedList().stream().filter(kept::test).toList())
                .clearVoided()
                .addAllVoided(end.getVoidedList().stream().filter(kept::test).toList())
                .build();
    }
}
