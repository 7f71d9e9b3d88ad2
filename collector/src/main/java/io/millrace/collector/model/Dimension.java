package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A dimension: versions of its members, each under a surrogate key. */
final class Dimension implements Target {
    private final Subject subject;
    private final Selection selection;
    private final Attributes attributes;
    private final Members members;
    private final Versioning versioning;
    private final List<Outrigger> outriggers = new ArrayList<>();
    private final Outputs stored;

    Dimension(Subject subject, ModelConfig.Dimension config, Selection selection, Function<String, Target> targets) {
        this.subject = subject;
        this.selection = selection;
        selection.relations().forEach(selection::requireVersions);
        Relation from = selection.from();
        stored = new Outputs(subject);
        stored.add(subject.surrogate(), Lookup.UNKNOWN);
        stored.addKeyOf(from);
        Outputs computed = new Outputs(subject);
        for (ModelConfig.Output output : Outputs.orAll(config.columns(), selection)) {
            if (stored.add(output, selection)) {
                computed.add(output, selection);
            }
        }
        for (ModelConfig.Key key : config.keys()) {
            stored.add(key.name(), Lookup.UNKNOWN);
            outriggers.add(Outrigger.of(
                    Lookup.of(subject, key, targets.apply(key.dimension()), selection), selection, stored, computed));
        }
        attributes = new Attributes(subject, config, from.key(), computed);
        stored.addAll(attributes.stored());
        stored.add(Added.VALID_FROM.name(), subject.beginning());
        stored.add(Added.VALID_TO.name(), subject.end());
        stored.add(Added.IS_CURRENT.name(), "TRUE");
        stored.add(Members.IS_INFERRED, "FALSE");
        members = new Members(
                subject,
                from.key(),
                config.keys().stream().map(ModelConfig.Key::name).toList());
        versioning = new Versioning(subject, selection, attributes, members);
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT " + stored.select() + " FROM " + selection.versions();
    }

    @Override
    public List<String> probes() {
        return List.of(selection.probe(selection.versions()));
    }

    @Override
    public void define(Definition definition) {
        selection.define(definition);
        stored.define(definition);
        attributes.define(definition);
        outriggers.forEach(outrigger ->
                definition.column(outrigger.lookup().name(), outrigger.lookup().definition()));
    }

    @Override
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>(selection.indexes(true));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.UNIQUE));
        indexes.add(new Index(
                subject.table(),
                members.key().plus(List.of(Added.VALID_FROM.name())).names(),
                Index.Use.UNIQUE));
        members.outriggers().forEach(name -> indexes.add(new Index(subject.table(), List.of(name), Index.Use.PLAIN)));
        return indexes;
    }

    @Override
    public boolean updatesRows() {
        return true;
    }

    @Override
    public void follow(Run run) {
        List<String> versions = new ArrayList<>();
        Affected.versions(run, subject, selection).ifPresent(affected -> {
            String join = "JOIN %s a ON %s"
                    .formatted(versioning.redo(run, affected), members.key().matchHidden("t", "a"));
            versions.add(join);
            run.changed(
                    subject, "SELECT t.%s AS _m_k1 FROM %s t %s".formatted(members.surrogate(), subject.sql(), join));
        });
        outriggers.forEach(outrigger -> outrigger.refresh(run, subject, versions));
    }

    @Override
    public void recompute(Run run) {
        members.addUnknown(run);
        versioning.redo(run, versioning.everyMember());
        refreshAllOutriggers(run);
    }

    /** Versions from here on must see the new columns, and those before must not be split by them. */
    @Override
    public boolean fillsBeforeFollowing() {
        return true;
    }

    @Override
    public void fill(Run run, List<String> columns) {
        List<String> filled = columns.stream()
                .filter(attributes.stored().columns().names()::contains)
                .toList();
        if (!filled.isEmpty()) {
            versioning.fill(run, new Columns(subject.dialect(), filled));
        }
        refreshAllOutriggers(run);
    }

    @Override
    public Map<String, String> member() {
        Map<String, String> types = new LinkedHashMap<>();
        requireNonNull(selection.from().mirror())
                .key()
                .forEach(column -> types.put(column.name(), subject.dialect().type(column.type())));
        return types;
    }

    @Override
    public boolean isTimed() {
        return true;
    }

    @Override
    public void ensure(Run run, String wanted) {
        members.infer(run, wanted);
    }

    @Override
    public String lookUp(List<String> by, String at) {
        return members.lookUp(by, at, "0");
    }

    private void refreshAllOutriggers(Run run) {
        for (Outrigger outrigger : outriggers) {
            run.work()
                    .run("UPDATE %1$s SET %2$s = 0 WHERE %2$s IS NULL"
                            .formatted(
                                    subject.sql(),
                                    subject.dialect().quote(outrigger.lookup().name())));
            outrigger.refresh(run, subject, List.of(""));
        }
    }
}
