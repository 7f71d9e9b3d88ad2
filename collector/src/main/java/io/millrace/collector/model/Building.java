package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.model.Definition.Sort;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Brings a model's table in line with the model, in place, so that users' views and grants last. */
final class Building {
    private final Run run;
    private final Work work;
    private final Dialect dialect;
    private final Model model;
    private final Table table;
    private final Edit edit;

    Building(Run run, Model model, Edit edit) {
        this.run = run;
        this.model = model;
        this.edit = edit;
        work = run.work();
        dialect = work.dialect();
        table = model.subject().table();
    }

    /** Applies the edit, losses and all. A table that is {@code stale} is recomputed whatever the edit. */
    void apply(boolean stale, Runnable follow) {
        boolean fresh = edit.existing().isEmpty() || (edit.after().isDisposable() && !edit.isNone());
        if (fresh) {
            work.run("DROP TABLE IF EXISTS " + work.name(table));
            work.createLike(table, model.template());
            if (model.updatesRows()) {
                work.run(dialect.expectUpdates(table));
            }
        } else {
            alter();
        }
        List<String> toFill = Stream.concat(edit.added().stream(), edit.retyped().stream())
                .distinct()
                .toList();
        boolean recomputing =
                fresh || stale || edit.changesSettings() || !edit.losses().isEmpty();
        if (recomputing || !toFill.isEmpty()) {
            compute(recomputing, toFill, follow);
        } else {
            follow.run();
        }
        if (fresh || edit.changesGrain()) {
            run.rekeyed().add(table);
        }
        model.indexes().forEach(index -> work.run(index.create(dialect)));
        Stream.concat(Stream.of(table), model.ownTables().keySet().stream())
                .forEach(filled -> work.session().analyze(filled, Long.MAX_VALUE));
        grant();
    }

    private void compute(boolean recomputing, List<String> toFill, Runnable follow) {
        if (!recomputing && model.fillsBeforeFollowing()) {
            model.fill(run, toFill);
            follow.run();
        } else {
            Rejects.forget(work, model.subject().config().name());
            model.ownTables().forEach((own, template) -> {
                work.run("DROP TABLE IF EXISTS " + work.name(own));
                work.createLike(own, template);
            });
            if (recomputing) {
                model.recompute(run);
            } else {
                model.fill(run, toFill);
            }
        }
        run.replaced().add(table);
    }

    private void alter() {
        edit.removed(Sort.INDEX).forEach(index -> work.run(dialect.dropIndex(table, index)));
        edit.wanted().forEach((name, type) -> {
            if (!edit.existing().containsKey(name)) {
                work.addColumn(table, name, type);
            }
        });
        for (String name : edit.retyped()) {
            // Rows are matched by their keys, which must last. Any other column is filled in again.
            boolean isKey = !edit.changesGrain()
                    && model instanceof Target target
                    && target.member().containsKey(name);
            work.run(
                    dialect.changeType(table, name, requireNonNull(edit.wanted().get(name)), isKey));
        }
        List<String> kept = new ArrayList<>();
        for (String name : edit.removed(Sort.COLUMN)) {
            if (work.session().isInView(table, name)) {
                kept.add(name);
            } else if (edit.existing().containsKey(name)) {
                work.run("ALTER TABLE %s DROP COLUMN %s".formatted(work.name(table), dialect.quote(name)));
            }
        }
        for (String name : kept) {
            work.run("UPDATE %s SET %s = NULL".formatted(work.name(table), dialect.quote(name)));
            Bookkeeping.event(work, table, "column removed", name + " stays, as NULL, because a view uses it");
        }
        if (edit.changesGrain()) {
            work.run("DELETE FROM " + work.name(table));
        }
    }

    private void grant() {
        for (String reader : edit.after().names(Sort.READER)) {
            work.run("GRANT USAGE ON SCHEMA %s TO %s".formatted(dialect.quote(table.schema()), dialect.quote(reader)));
            work.run("GRANT SELECT ON %s TO %s".formatted(work.name(table), dialect.quote(reader)));
        }
        edit.removed(Sort.READER).stream()
                .filter(work.session()::hasRole)
                .forEach(reader ->
                        work.run("REVOKE SELECT ON %s FROM %s".formatted(work.name(table), dialect.quote(reader))));
    }
}
