package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Work;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One mirror's rules. Its table lists what is quarantined, so that models can leave that out without running a check
 * themselves: current rows under the end of time, and versions under their start.
 */
final class Checks implements Model {
    private final Subject subject;
    private final ModelConfig.Checks config;
    private final Selection selection;
    private final Relation from;
    private final Dialect dialect;
    private final boolean versioned;

    /** The selection must not itself leave out what is quarantined. */
    Checks(Subject subject, ModelConfig.Checks config, Selection selection) {
        this.subject = subject;
        this.config = config;
        this.selection = selection;
        from = selection.from();
        dialect = subject.dialect();
        versioned = requireNonNull(from.mirror()).isRecording();
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT %s, %s AS _m_at FROM %s".formatted(from.key().asHidden(), subject.end(), from.sql(false));
    }

    @Override
    public List<String> probes() {
        return config.rules().stream()
                .map(rule -> "SELECT 1 AS one FROM " + from.sql(false) + " WHERE " + selection.sql(rule.check()))
                .toList();
    }

    @Override
    public Columns key() {
        return selection.hiddenKey();
    }

    @Override
    public void define(Definition definition) {
        definition.disposable();
        definition.setting(
                "checks", describe(config.rules()) + from.key().names() + (versioned ? " with history" : ""));
    }

    static String describe(List<CollectorConfig.Rule> rules) {
        return rules.stream()
                .map(rule -> rule.name()
                        + (rule.quarantine() ? " quarantines: " : " warns: ")
                        + rule.check().strip())
                .collect(joining("\n"));
    }

    @Override
    public List<Index> indexes() {
        return List.of(new Index(subject.table(), key().plus(List.of("_m_at")).names(), Index.Use.PLAIN));
    }

    @Override
    public void follow(Run run) {
        Affected.versions(run, subject, selection).ifPresent(affected -> {
            String keys = run.keep(affected).sql();
            run.work().run(dialect.delete(subject.table(), keys, key().match("t", "s") + " AND t._m_at >= s._m_at"));
            Stream.of(true, false).forEach(quarantine -> list(quarantine).clear(run.work(), keys));
            check(run, keys);
        });
    }

    @Override
    public void recompute(Run run) {
        run.work().run("DELETE FROM " + subject.sql());
        check(
                run,
                run.keep("SELECT DISTINCT %s, %s AS _m_at FROM %s"
                                .formatted(from.key().asHidden(), subject.beginning(), from.sql(versioned)))
                        .sql());
    }

    /** Checks each key's current row, and its versions from {@code _m_at} on. */
    private void check(Run run, String keys) {
        Work work = run.work();
        String versions = null;
        for (CollectorConfig.Rule rule : config.rules()) {
            String rows = broken(run, rule, keys, key(), table -> selection.rowsOf(table, null));
            list(rule.quarantine()).add(work, rule.name(), rows);
            if (rule.quarantine()) {
                work.run("INSERT INTO %s SELECT %s, %s FROM (%s) broken"
                        .formatted(subject.sql(), key().list(), subject.end(), rows));
            }
            if (rule.quarantine() && versioned) {
                if (versions == null) {
                    versions = run.keep(
                                    "SELECT %1$s, %2$s._m_from AS _m_at FROM %3$s _m_a JOIN %4$s ON %5$s AND %2$s._m_to > _m_a._m_at AND %2$s._m_from >= _m_a._m_at"
                                            .formatted(
                                                    key().list("_m_a"),
                                                    from.alias(),
                                                    keys,
                                                    from.sql(true),
                                                    from.hasKeyOf("_m_a")))
                            .sql();
                }
                Columns version = key().plus(List.of("_m_at"));
                work.run("INSERT INTO %s SELECT %s FROM (%s) broken"
                        .formatted(
                                subject.sql(),
                                version.list(),
                                broken(run, rule, versions, version, selection::versionsOf)));
            }
        }
    }

    /** A query for the candidates on which a check is false or fails, each with {@code _m_reason}. */
    private String broken(
            Run run, CollectorConfig.Rule rule, String candidates, Columns carried, UnaryOperator<String> fromClause) {
        String check = selection.sql(rule.check());
        Evaluation evaluation = new Evaluation(run, subject, candidates, carried, fromClause);
        String judged = evaluation
                .select(
                        carried.list("_m_a") + ", CASE WHEN NOT " + check + " THEN 1 ELSE 0 END AS _m_broken",
                        List.of(check))
                .sql();
        return "SELECT %s, %s AS _m_reason FROM %s WHERE _m_broken = 1"
                        .formatted(
                                carried.list(),
                                dialect.text("not true: " + rule.check().strip()),
                                judged)
                + evaluation
                        .failures()
                        .map(failures -> " UNION ALL " + failures)
                        .orElse("");
    }

    private Rejects list(boolean quarantine) {
        return new Rejects(quarantine ? Bookkeeping.REJECTS : Bookkeeping.WARNINGS, from, null);
    }
}
