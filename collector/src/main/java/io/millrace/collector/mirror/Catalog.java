package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Departure;
import io.millrace.v1.Reload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source's mirrors, and the turns in their lives: created, reloaded, loaded, departed. */
public final class Catalog {
    private final Work work;
    private final String source;
    private final Function<Table, Needs> needs;
    private final List<Mirror> mirrors;
    private final Map<Integer, Mirror> byStreamId = new HashMap<>();

    public Catalog(Work work, String source, Function<Table, Needs> needs) {
        this.work = work;
        this.source = source;
        this.needs = needs;
        this.mirrors = new ArrayList<>(Mirrors.read(work, source));
        mirrors.stream()
                .filter(mirror -> mirror.streamId != 0)
                .forEach(mirror -> byStreamId.put(mirror.streamId, mirror));
    }

    /** The mirror of the table that batches call {@code streamId}, or null if none has been announced. */
    public @Nullable Mirror find(int streamId) {
        return byStreamId.get(streamId);
    }

    Needs needs(Mirror mirror) {
        return needs.apply(mirror.table);
    }

    /** Gives each mirror what the config now asks of it. */
    public void meetNeeds() {
        mirrors.forEach(this::meetNeeds);
    }

    /** A new epoch numbers its tables afresh. */
    public void beginEpoch() {
        for (Mirror mirror : byStreamId.values()) {
            mirror.streamId = 0;
            Mirrors.save(work, mirror);
        }
        byStreamId.clear();
    }

    /** Acts on a cut's reloads and departures. Returns the mirrors that lost all their rows. */
    Set<Mirror> announce(CutEnd end, boolean careful) {
        mirrors.forEach(mirror -> mirror.isNew = false);
        for (Departure departure : end.getDeparturesList()) {
            Mirror mirror = byStreamId.remove(departure.getTable());
            if (mirror != null) {
                depart(mirror, renaming(mirror, end).orElse(departure.getCause()));
            }
        }
        Set<Mirror> emptied = new HashSet<>();
        List<Reload> unknown = new ArrayList<>();
        for (Reload reload : end.getReloadsList()) {
            TableShape shape = TableShape.from(reload.getShape());
            Optional<Mirror> known = mirrors.stream()
                    .filter(mirror -> isSame(mirror.shape.name(), shape.name()))
                    .findFirst();
            if (known.isEmpty()) {
                unknown.add(reload);
            } else {
                Runnable alter = () -> {
                    if (new Refitting(work, known.get(), needs(known.get())).to(shape, end.getSourceTime())) {
                        emptied.add(known.get());
                    }
                    beginLoad(known.get(), reload, "reload", reload.getCause());
                };
                TableFailure.blaming(
                        work,
                        careful,
                        reload.getTable(),
                        shape.name(),
                        () -> work.session().altering(alter));
            }
        }
        create(unknown, careful);
        return emptied;
    }

    /** After an epoch's first cut: lets go of the mirrors that it did not name, unless their tables have only stopped. */
    public void departUnannounced(Supplier<Set<String>> stopped) {
        mirrors.stream()
                .filter(mirror -> mirror.streamId == 0 && mirror.state != Mirror.State.DEPARTED)
                .filter(mirror -> !stopped.get().contains(mirror.shape.name().toString()))
                .forEach(mirror -> depart(mirror, "it is no longer captured"));
    }

    /** The mirror of the table that its source calls {@code name}, or else that name. */
    public Table tableOf(String name) {
        return mirrors.stream()
                .filter(mirror -> mirror.shape.name().toString().equals(name))
                .map(Mirror::table)
                .findFirst()
                .orElse(new Table(source, name));
    }

    void index(Mirror mirror) {
        if (mirror.indexed) {
            return;
        }
        Dialect dialect = work.dialect();
        work.run(dialect.createIndex(
                mirror.table,
                mirror.own("key"),
                Columns.of(dialect, mirror.key()).names(),
                true));
        if (mirror.isBag()) {
            work.run(dialect.createIndex(mirror.table, mirror.own("hash"), List.of(Added.ROW_HASH.name()), false));
        }
        mirror.indexed = true;
        Mirrors.save(work, mirror);
    }

    void endLoad(Mirror mirror) {
        index(mirror);
        work.run("DROP TABLE IF EXISTS " + work.name(mirror.seenKeys()));
        mirror.state = Mirror.State.CURRENT;
        mirror.detail = "";
        mirror.loaded = true;
        Mirrors.save(work, mirror);
        meetNeeds(mirror);
        Bookkeeping.event(work, mirror.table, "loaded", "");
    }

    /** A mirror stays with its name, since migrations swap tables by renaming them. */
    private static Optional<String> renaming(Mirror mirror, CutEnd end) {
        return end.getReloadsList().stream()
                .map(reload -> TableShape.from(reload.getShape()))
                .filter(shape -> shape.lineage() != 0 && shape.lineage() == mirror.shape.lineage())
                .map(shape -> "it was renamed to " + shape.name() + ", which has a mirror of its own")
                .findFirst();
    }

    private void create(List<Reload> reloads, boolean careful) {
        if (reloads.isEmpty()) {
            return;
        }
        List<TableShape> shapes = reloads.stream()
                .map(reload -> TableShape.from(reload.getShape()))
                .toList();
        List<String> names = tableNames()
                .takeAll(shapes.stream()
                        .map(TableShape::name)
                        .map(name -> name.inDefaultSchema() ? name.name() : name.schema() + "__" + name.name())
                        .toList());
        for (int i = 0; i < shapes.size(); i++) {
            int place = i;
            TableFailure.blaming(
                    work,
                    careful,
                    reloads.get(i).getTable(),
                    shapes.get(i).name(),
                    () -> create(names.get(place), shapes.get(place), reloads.get(place)));
        }
    }

    private void create(String name, TableShape shape, Reload reload) {
        Mirror mirror = new Mirror(unused(name), mirrors.size() + 1, shape);
        Evolution.nameColumns(work, mirror);
        work.create(mirror.table, Added.after(mirror.stored(), mirror.added()));
        if (!mirror.isBag()) {
            work.run(work.dialect().expectUpdates(mirror.table));
        }
        mirror.isNew = true;
        mirrors.add(mirror);
        meetNeeds(mirror);
        beginLoad(mirror, reload, "first load", "");
    }

    private void beginLoad(Mirror mirror, Reload reload, String kind, String cause) {
        byStreamId.remove(mirror.streamId, mirror);
        mirror.streamId = reload.getTable();
        byStreamId.put(mirror.streamId, mirror);
        mirror.state = Mirror.State.LOADING;
        mirror.detail = cause.isEmpty() ? kind : cause;
        work.run("DROP TABLE IF EXISTS " + work.name(mirror.seenKeys()));
        if (mirror.isComparing()) {
            work.create(mirror.seenKeys(), mirror.key());
            new Refitting(work, mirror, needs(mirror)).removeUnmatchable();
            index(mirror);
        }
        Mirrors.save(work, mirror);
        Mirrors.saveColumns(work, mirror);
        Bookkeeping.event(work, mirror.table, kind, cause);
    }

    private void depart(Mirror mirror, String cause) {
        mirror.streamId = 0;
        mirror.state = Mirror.State.DEPARTED;
        mirror.detail = cause;
        Mirrors.save(work, mirror);
        Bookkeeping.event(work, mirror.table, "departed", cause);
    }

    /** A history, once begun, is kept: it is the only copy of the past, and a gap in it could not be mended. */
    private void meetNeeds(Mirror mirror) {
        Needs wanted = needs(mirror);
        if (mirror.isBag() && !wanted.isExactCopy() && mirror.state != Mirror.State.DEPARTED) {
            throw Refitting.cannotKeepRows(mirror, "it has no primary key");
        }
        for (StoredColumn column : mirror.lacking(wanted)) {
            work.addColumn(mirror.table, column);
            if (column.equals(Added.INSERTED_AT)) {
                work.run("UPDATE " + work.name(mirror.table) + " SET _inserted_at = _changed_at");
                mirror.hasInsertTime = true;
            } else {
                mirror.hasDeleteTime = true;
            }
            Mirrors.save(work, mirror);
        }
        if (wanted.history() && mirror.loaded && mirror.history.isEmpty() && !mirror.isBag()) {
            mirror.recordedSince = Bookkeeping.sourceTime(work, Set.of(source));
            mirror.history =
                    unused(tableNames().take(mirror.table.name() + "__history")).name();
            History.begin(work, mirror);
            Mirrors.save(work, mirror);
            Bookkeeping.event(
                    work, mirror.table, "history begun", mirror.historyTable().toString());
        }
    }

    private Names tableNames() {
        return new Names(mirrors.stream()
                .flatMap(mirror -> Stream.of(mirror.table.name(), mirror.history))
                .toList());
    }

    private Table unused(String name) {
        Table table = new Table(source, name);
        if (work.exists(table)) {
            throw new UserException(
                    "Cannot create " + table
                            + " in the warehouse: a table of that name exists, and Millrace did not make it.",
                    "Rename or drop that table, or give the source another name in agent.yaml.");
        }
        return table;
    }

    private static boolean isSame(TableName left, TableName right) {
        return left.name().equals(right.name())
                && (left.schema().equals(right.schema()) || (left.inDefaultSchema() && right.inDefaultSchema()));
    }
}
