package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A GROUP BY. A table of its own says which group each row is in, so that a change can find the group that a row has
 * left. Each affected group is aggregated again from its rows, which is right for any aggregate.
 */
final class Summary implements Model {
    private final Subject subject;
    private final Selection selection;
    private final Dialect dialect;
    private final Outputs groups;
    private final Outputs stored;
    private final List<String> perGroup;
    private final List<String> perRow = new ArrayList<>();
    private final Table membership;

    /** The groups, as the membership table names them. */
    private final Columns hiddenGroups;

    Summary(Subject subject, Selection selection, Outputs groups, Outputs aggregates) {
        this.subject = subject;
        this.selection = selection;
        this.groups = groups;
        dialect = subject.dialect();
        stored = new Outputs(subject);
        stored.addAll(groups);
        stored.addAll(aggregates);
        perGroup = aggregates.expressions();
        perRow.addAll(groups.expressions());
        aggregates.expressions().forEach(aggregate -> perRow.addAll(Aggregates.arguments(aggregate)));
        membership = subject.own("groups");
        hiddenGroups = new Columns(
                dialect,
                IntStream.range(0, groups.expressions().size())
                        .mapToObj(i -> "_m_g" + i)
                        .toList());
    }

    static Summary of(Subject subject, ModelConfig.Summary config, Selection selection) {
        Outputs aggregates = new Outputs(subject);
        config.columns().forEach(column -> aggregates.add(column, selection));
        return new Summary(subject, selection, groups(subject, config.group(), selection), aggregates);
    }

    static Outputs groups(Subject subject, List<ModelConfig.Output> group, Selection selection) {
        Outputs groups = new Outputs(subject);
        group.forEach(column -> groups.add(column, selection));
        return groups;
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return aggregate(selection.rows(null));
    }

    @Override
    public List<String> probes() {
        // With no group, only an aggregate makes the query one row.
        return List.of(
                selection.probe(selection.rows(null)),
                groups.isEmpty()
                        ? "SELECT count(*) AS _m_rows, " + stored.select() + " FROM " + selection.rows(null)
                        : template());
    }

    @Override
    public Columns key() {
        return groups.columns();
    }

    @Override
    public void define(Definition definition) {
        selection.define(definition);
        definition.fixed("group", groups.columns().names().toString());
        stored.define(definition);
    }

    @Override
    public Map<Table, String> ownTables() {
        return Map.of(membership, "SELECT " + memberships() + " FROM " + selection.rows(null));
    }

    @Override
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>(selection.indexes(false));
        indexes.add(new Index(membership, selection.hiddenKey().names(), Index.Use.UNIQUE));
        indexes.add(new Index(membership, hiddenGroups.names(), Index.Use.NULL_SAFE));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.PLAIN));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.NULL_SAFE));
        return indexes;
    }

    @Override
    public void follow(Run run) {
        regroup(run).ifPresent(changed -> run.changed(subject, "SELECT " + key().asHidden() + " FROM " + changed));
    }

    /** Follows the run's changes, and returns a table of the groups that they touched, under the groups' own names. */
    Optional<String> regroup(Run run) {
        List<String> affected = Affected.rows(run, subject, selection, null);
        if (affected.isEmpty()) {
            return Optional.empty();
        }
        Work work = run.work();
        String keys = run.keep("SELECT DISTINCT * FROM (" + String.join(" UNION ALL ", affected) + ") affected")
                .sql();
        Rejects.of(subject, selection).clear(work, keys);
        String entering = members(run, keys);
        String sameRow = selection.hiddenKey().match("t", "s");
        String group = groups.isEmpty() ? "0 AS _m_all" : key().named(hiddenGroups.each("t"));
        Work.Filled touched = run.keep("SELECT %1$s FROM %2$s t JOIN %3$s s ON %4$s UNION SELECT %1$s FROM %5$s t"
                .formatted(group, work.name(membership), keys, sameRow, entering));
        if (touched.rows() == 0) {
            return Optional.empty();
        }
        work.run(dialect.delete(membership, keys, sameRow));
        work.run("INSERT INTO " + work.name(membership) + " SELECT * FROM " + entering);
        run.counts(subject).deleted += work.run(dialect.delete(
                subject.table(), touched.sql(), Columns.same(dialect, key().each("t"), key().each("s"))));
        insert(
                run,
                run.keep("SELECT %s FROM %s t JOIN %s s ON %s"
                                .formatted(
                                        selection.hiddenKey().list("t"),
                                        work.name(membership),
                                        touched.sql(),
                                        Columns.same(dialect, hiddenGroups.each("t"), key().each("s"))))
                        .sql());
        return Optional.of(touched.sql());
    }

    @Override
    public void recompute(Run run) {
        Work work = run.work();
        work.run("DELETE FROM " + work.name(membership));
        run.counts(subject).deleted += work.run("DELETE FROM " + subject.sql());
        String all = members(
                run,
                run.keep("SELECT " + selection.from().key().asHidden() + " FROM "
                                + selection.from().sql(false))
                        .sql());
        work.run("INSERT INTO " + work.name(membership) + " SELECT * FROM " + all);
        insert(run, all);
    }

    /** The rows among some keys that count, each with its group. */
    private String members(Run run, String keys) {
        Evaluation evaluation =
                new Evaluation(run, subject, keys, selection.hiddenKey(), table -> selection.rowsOf(table, null));
        String members =
                evaluation.within(selection).select(memberships(), perRow).sql();
        evaluation
                .failures()
                .ifPresent(failures -> Rejects.of(subject, selection).add(run.work(), "", failures));
        return members;
    }

    private String memberships() {
        Relation from = selection.from();
        List<String> values = new ArrayList<>(from.key().each(from.alias()));
        values.addAll(groups.expressions());
        return selection.hiddenKey().plus(hiddenGroups.names()).named(values);
    }

    /** Leaves out, and lists, the rows of each group on which an aggregate expression fails. */
    private String withoutFailingGroups(Run run, String keys) {
        String members = run.work().name(membership);
        Columns key = selection.hiddenKey();
        String candidates = run.keep("SELECT DISTINCT %s FROM %s t JOIN %s s ON %s"
                        .formatted(hiddenGroups.list("t"), members, keys, key.match("t", "s")))
                .sql();
        Relation from = selection.from();
        Evaluation evaluation = new Evaluation(
                run,
                subject,
                candidates,
                hiddenGroups,
                table -> "%s _m_a JOIN %s _m_b ON %s JOIN %s ON %s%s"
                        .formatted(
                                table,
                                members,
                                Columns.same(dialect, hiddenGroups.each("_m_b"), hiddenGroups.each("_m_a")),
                                from.sql(false),
                                from.hasKeyOf("_m_b"),
                                selection.joins(selection.links().size(), null)));
        evaluation.screen(perGroup);
        String failing = "SELECT %s, s._m_reason FROM %s t JOIN (%s) s ON %s"
                .formatted(
                        key.list("t"),
                        members,
                        evaluation.failures().orElseThrow(),
                        Columns.same(dialect, hiddenGroups.each("t"), hiddenGroups.each("s")));
        Rejects.of(subject, selection).add(run.work(), "", failing);
        return run.keep("SELECT %1$s FROM %2$s EXCEPT SELECT %1$s FROM (%3$s) failing"
                        .formatted(key.list(), keys, failing))
                .sql();
    }

    /** Aggregates whole groups, given the keys of their rows. */
    private void insert(Run run, String rows) {
        Rejects.of(subject, selection).clear(run.work(), rows);
        boolean screened = run.isScreened(subject, Screening.Depth.GROUPS) && !groups.isEmpty() && !perGroup.isEmpty();
        String keys = screened ? withoutFailingGroups(run, rows) : rows;
        run.counts(subject).inserted += run.work()
                .run("INSERT INTO %s (%s) %s"
                        .formatted(subject.sql(), stored.columns().list(), aggregate(selection.rowsOf(keys, null))));
    }

    private String aggregate(String from) {
        String places = IntStream.rangeClosed(1, groups.expressions().size())
                .mapToObj(Integer::toString)
                .collect(joining(", "));
        return "SELECT " + stored.select() + " FROM " + from + (places.isEmpty() ? "" : " GROUP BY " + places);
    }
}
