package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Every row as it stood at the end of each finished period, read from history. A period is finished once every source
 * that the model reads is loaded past its end. A transaction that commits later still restates it.
 */
final class Snapshot implements Model {
    private final Subject subject;
    private final Selection selection;
    private final Dialect dialect;
    private final ZoneId zone;
    private final Periods periods;
    private final Outputs computed;

    /** Holds the first day of the first period that has not been written. */
    private final Table progress;

    Snapshot(Subject subject, ModelConfig.Snapshot config, Selection selection, ZoneId zone) {
        this.subject = subject;
        this.selection = selection;
        this.zone = zone;
        selection.relations().forEach(selection::requireVersions);
        dialect = subject.dialect();
        periods = new Periods(config.period());
        computed = new Outputs(subject);
        computed.addKeyOf(selection.from());
        computed.add(Periods.START, "_m_a._m_period");
        Outputs.orAll(config.columns(), selection).forEach(column -> computed.add(column, selection));
        progress = subject.own("progress");
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT %s FROM %s CROSS JOIN (SELECT CAST(NULL AS DATE) AS _m_period) _m_a"
                .formatted(computed.select(), selection.versions());
    }

    @Override
    public List<String> probes() {
        return List.of(selection.probe(selection.versions()));
    }

    @Override
    public Columns key() {
        return selection.from().key().plus(List.of(Periods.START));
    }

    @Override
    public void define(Definition definition) {
        selection.define(definition);
        computed.define(definition);
        definition.column(Periods.START, "the " + periods.name());
    }

    @Override
    public Map<Table, String> ownTables() {
        return Map.of(progress, "SELECT CAST(NULL AS DATE) AS reached");
    }

    @Override
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>(selection.indexes(true));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.UNIQUE));
        indexes.add(new Index(subject.table(), List.of(Periods.START), Index.Use.PLAIN));
        return indexes;
    }

    @Override
    public void follow(Run run) {
        LocalDate reached = Periods.date(
                        run.work(), "SELECT max(reached) FROM " + run.work().name(progress))
                .orElseGet(this::first);
        Affected.versions(run, subject, selection).ifPresent(affected -> restate(run, affected, reached));
        advance(run, reached);
    }

    @Override
    public void recompute(Run run) {
        run.work().run("DELETE FROM " + run.work().name(progress));
        run.counts(subject).deleted += run.work().run("DELETE FROM " + subject.sql());
        advance(run, first());
    }

    /** The period in which the history began. Before that, nothing is known. */
    private LocalDate first() {
        return periodAt(requireNonNull(selection.from().mirror()).recordedSince());
    }

    private LocalDate periodAt(long micros) {
        return periods.startOf(LocalDate.ofInstant(Micros.toInstant(micros), zone));
    }

    private void advance(Run run, LocalDate reached) {
        Work work = run.work();
        Set<String> sources = selection.relations().stream()
                .map(relation -> relation.table().schema())
                .collect(toSet());
        LocalDate unfinished = periodAt(Bookkeeping.sourceTime(work, sources));
        if (!unfinished.isAfter(reached)) {
            return;
        }
        Relation from = selection.from();
        insert(
                run,
                "SELECT %s, _m_p._m_period, _m_p._m_at FROM %s JOIN %s _m_p ON %s"
                        .formatted(
                                selection.hiddenKey().named(from.key().each(from.alias())),
                                from.sql(true),
                                periods.list(run, reached, unfinished, zone),
                                from.validAt("_m_p._m_at")));
        work.run("DELETE FROM " + work.name(progress));
        work.run("INSERT INTO " + work.name(progress) + " VALUES (" + Periods.sql(unfinished) + ")");
    }

    private void restate(Run run, String affected, LocalDate reached) {
        Work.Filled late = run.keep("SELECT * FROM (%s) changed WHERE _m_at < %s"
                .formatted(
                        affected, dialect.timestamp(reached.atStartOfDay(zone).toInstant())));
        if (late.rows() > 0) {
            String stale = "SELECT %s, p._m_period, p._m_at FROM %s l JOIN %s p ON p._m_at >= l._m_at"
                    .formatted(selection.hiddenKey().list("l"), late.sql(), periods.list(run, first(), reached, zone));
            run.counts(subject).deleted += run.work()
                    .run(dialect.delete(
                            subject.table(),
                            "(" + stale + ")",
                            Columns.equal(key().each("t"), candidateKey().each("s"))));
            insert(run, stale);
        }
    }

    private void insert(Run run, String select) {
        String candidates = run.keep(select).sql();
        Evaluation evaluation =
                new Evaluation(run, subject, candidates, candidateKey().plus(List.of("_m_at")), selection::versionsOf);
        String rows = evaluation
                .within(selection)
                .select(computed.select(), computed.expressions())
                .sql();
        Rejects rejects = Rejects.of(subject, selection);
        rejects.clear(run.work(), candidates);
        evaluation.failures().ifPresent(failures -> rejects.add(run.work(), "", failures));
        run.counts(subject).inserted +=
                run.work().insert(subject.table(), computed.columns().assignedFrom("r"), rows + " r");
        run.changed(subject, "SELECT " + candidateKey().asHidden() + " FROM " + candidates);
    }

    private Columns candidateKey() {
        return selection.hiddenKey().plus(List.of("_m_period"));
    }
}
