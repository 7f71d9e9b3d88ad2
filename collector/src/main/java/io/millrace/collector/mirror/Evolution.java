package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.TableShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** Brings a mirror's columns, and its history's, to a new shape without losing a value. */
final class Evolution {
    private final Work work;
    private final Mirror mirror;
    private final Names names;
    private final List<MirrorColumn> unmatched;

    private Evolution(Work work, Mirror mirror) {
        this.work = work;
        this.mirror = mirror;
        unmatched = new ArrayList<>(mirror.columns);
        unmatched.addAll(mirror.dropped);
        Set<String> taken = Added.reserved(work.dialect());
        taken.addAll(work.session().columns(mirror.table));
        unmatched.forEach(column -> taken.add(column.historyName()));
        names = new Names(taken);
    }

    /** Names the columns of a mirror that has no table yet. */
    static void nameColumns(Work work, Mirror mirror) {
        mirror.columns = new Evolution(work, mirror).name(mirror.shape.columns());
    }

    static void apply(Work work, Mirror mirror, TableShape shape) {
        new Evolution(work, mirror).to(shape);
    }

    private void to(TableShape shape) {
        List<Column> columns = shape.columns();
        Map<Column, MirrorColumn> matched = new HashMap<>();
        if (shape.lineage() != 0 && shape.lineage() == mirror.shape.lineage()) {
            match(columns, matched, (column, old) -> column.id() == old.source().id() && mirror.columns.contains(old));
        }
        match(
                columns,
                matched,
                (column, old) -> column.name().equals(old.source().name()));
        Map<Column, MirrorColumn> placed = new HashMap<>();
        for (Column column : columns) {
            MirrorColumn old = matched.get(column);
            if (old != null) {
                placed.put(column, keep(old, column));
            }
        }
        for (MirrorColumn added : name(
                columns.stream().filter(column -> !placed.containsKey(column)).toList())) {
            add(added);
            placed.put(added.source(), added);
            event("column added", added.name());
        }
        unmatched.stream().filter(mirror.columns::contains).forEach(column -> {
            blank(column);
            event("column dropped", column.name() + " stays, and is NULL from now on");
        });
        mirror.columns = columns.stream().map(placed::get).toList();
        mirror.dropped = List.copyOf(unmatched);
        mirror.shape = shape;
    }

    private void match(
            List<Column> columns, Map<Column, MirrorColumn> matched, BiPredicate<Column, MirrorColumn> same) {
        for (Column column : columns) {
            if (!matched.containsKey(column)) {
                unmatched.stream()
                        .filter(old -> same.test(column, old))
                        .findFirst()
                        .ifPresent(old -> {
                            matched.put(column, old);
                            unmatched.remove(old);
                        });
            }
        }
    }

    private MirrorColumn keep(MirrorColumn old, Column column) {
        MirrorColumn kept = new MirrorColumn(column, old.name(), old.historyName());
        if (!column.name().equalsIgnoreCase(old.source().name())) {
            kept = name(List.of(column)).get(0);
            rename(old, kept);
            event("column renamed", old.name() + " is now " + kept.name());
        }
        ColumnType before = old.source().type();
        Dialect dialect = work.dialect();
        if (dialect.type(before).equals(dialect.type(column.type()))) {
            return kept;
        }
        if (Widening.isExact(before, column.type())) {
            widen(mirror.table, kept.name(), column.type());
            if (!mirror.history.isEmpty()) {
                widen(mirror.historyTable(), kept.historyName(), column.type());
            }
            event("column widened", kept.name() + " is now " + dialect.type(column.type()));
            return kept;
        }
        String aside = names.take(kept.name() + "_old");
        MirrorColumn retired = new MirrorColumn(new Column(0, aside, before), aside, aside);
        rename(kept, retired);
        blank(retired);
        unmatched.add(retired);
        add(kept);
        event(
                "column retyped",
                kept.name() + " is now " + dialect.type(column.type()) + "; past values are in " + aside);
        return kept;
    }

    private List<MirrorColumn> name(List<Column> columns) {
        List<String> chosen = names.takeAll(columns.stream().map(Column::name).toList());
        List<MirrorColumn> named = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = chosen.get(i);
            boolean clashes =
                    Added.validity().stream().anyMatch(added -> added.name().equals(name));
            named.add(new MirrorColumn(columns.get(i), name, clashes ? names.take(name) : name));
        }
        return named;
    }

    private void widen(Table table, String column, ColumnType to) {
        String type = work.dialect().type(to);
        boolean inView = work.session().isInView(table, column);
        try {
            work.run(work.dialect().changeType(table, column, type, true));
        } catch (DatabaseException e) {
            if (!inView) {
                throw e;
            }
            throw new UserException(
                    "Cannot widen " + table + "." + column + " to " + type
                            + ", as the source has: a view uses that column.",
                    "Drop the view, let the table catch up, then create it again. Its changes wait meanwhile, and none is lost.",
                    e);
        }
    }

    private void add(MirrorColumn column) {
        work.addColumn(mirror.table, column.stored());
        if (!mirror.history.isEmpty()) {
            work.addColumn(mirror.historyTable(), column.storedInHistory());
        }
    }

    private void rename(MirrorColumn from, MirrorColumn to) {
        work.renameColumn(mirror.table, from.name(), to.name());
        if (!mirror.history.isEmpty()) {
            work.renameColumn(mirror.historyTable(), from.historyName(), to.historyName());
        }
    }

    private void blank(MirrorColumn column) {
        work.run("UPDATE %1$s SET %2$s = NULL WHERE %2$s IS NOT NULL"
                .formatted(work.name(mirror.table), work.dialect().quote(column.name())));
    }

    private void event(String kind, String detail) {
        Bookkeeping.event(work, mirror.table, kind, detail);
    }
}
