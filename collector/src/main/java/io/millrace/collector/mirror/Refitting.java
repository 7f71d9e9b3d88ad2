package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.TableShape;
import java.util.List;
import java.util.stream.IntStream;

/** Gets a mirror that exists ready for a reload. */
record Refitting(Work work, Mirror mirror, Needs needs) {
    /** Returns whether the mirror had to be emptied: its rows cannot be matched with those to come. */
    boolean to(TableShape shape, long time) {
        List<String> existing = work.session().columns(mirror.table);
        if (existing.isEmpty()) {
            work.create(
                    mirror.table,
                    Added.after(
                            Added.after(
                                    mirror.stored(),
                                    mirror.dropped.stream()
                                            .map(MirrorColumn::stored)
                                            .toList()),
                            mirror.added()));
            mirror.indexed = false;
        }
        if (!mirror.history.isEmpty() && !work.exists(mirror.historyTable())) {
            Bookkeeping.event(work, mirror.table, "history lost", mirror.historyTable() + " was dropped");
            mirror.history = "";
            mirror.recording = false;
        }
        List<Column> keyBefore =
                mirror.keyColumns().stream().map(MirrorColumn::source).toList();
        List<Column> keyAfter = shape.key().stream().map(shape.columns()::get).toList();
        boolean emptied = !mirror.loaded || shape.isBag() || !isSameKey(keyBefore, keyAfter) || existing.isEmpty();
        if (emptied && mirror.loaded && !existing.isEmpty() && !needs.isExactCopy()) {
            throw cannotKeepRows(mirror, "its key has changed");
        }
        if (emptied) {
            History.stop(work, mirror, time);
            Misfits.forgetAll(work, mirror);
            work.run(work.dialect().dropIndex(mirror.table, mirror.own("key")));
            work.run(work.dialect().dropIndex(mirror.table, mirror.own("hash")));
            mirror.indexed = false;
        }
        Evolution.apply(work, mirror, shape);
        List<String> present = work.session().columns(mirror.table);
        mirror.added().stream()
                .filter(column -> !present.contains(column.name()))
                .forEach(column -> work.addColumn(mirror.table, column));
        if (emptied) {
            work.run("DELETE FROM " + work.name(mirror.table));
            if (mirror.loaded && !mirror.history.isEmpty() && !mirror.isBag()) {
                History.resume(work, mirror, time);
            }
        }
        return emptied;
    }

    /** A reload matches rows by key, so it could not mend one that someone has given no key, or the key of another. */
    void removeUnmatchable() {
        Columns key = Columns.of(work.dialect(), mirror.key());
        String table = work.name(mirror.table);
        work.run("DELETE FROM " + table + " AS t WHERE " + String.join(" IS NULL OR ", key.each("t")) + " IS NULL");
        if (!work.dialect().enforcesKeys() && needs.isExactCopy()) {
            String repeated = "(SELECT %1$s FROM %2$s GROUP BY %1$s HAVING count(*) > 1)".formatted(key.list(), table);
            work.run(work.dialect().delete(mirror.table, repeated, key.match("t", "s")));
        }
    }

    static UserException cannotKeepRows(Mirror mirror, String reason) {
        return new UserException(
                "Cannot use deletes or merge on " + mirror.table + ": " + reason
                        + ", so its rows cannot be matched with the source's.",
                "Under mirrors in collector.yaml, give it deletes: apply and merge: upsert. It will then equal its source.");
    }

    private static boolean isSameKey(List<Column> before, List<Column> after) {
        return before.size() == after.size()
                && IntStream.range(0, before.size()).allMatch(i -> {
                    Column old = before.get(i);
                    Column now = after.get(i);
                    return (old.id() == now.id() || old.name().equals(now.name()))
                            && (old.type().equals(now.type()) || Widening.isExact(old.type(), now.type()));
                });
    }
}
