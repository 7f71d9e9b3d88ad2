package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Opening, movement and closing for each group, in every period from its first to the table's last. The movements are a
 * summary of its own; a group's rows are restated from the earliest period that changed.
 */
final class Balance implements Model {
    private static final List<String> AMOUNTS = List.of("opening", "movement", "closing");

    private final Subject subject;
    private final ModelConfig.Balance config;
    private final Selection selection;
    private final Dialect dialect;
    private final Outputs groups;
    private final Columns group;
    private final Periods periods;
    private final Summary movements;

    Balance(Subject subject, ModelConfig.Balance config, Selection selection, Work work) {
        this.subject = subject;
        this.config = config;
        this.selection = selection;
        dialect = subject.dialect();
        groups = Summary.groups(subject, config.group(), selection);
        group = groups.columns();
        periods = new Periods(config.period());
        String at = selection.sql(config.at());
        Times.isDate(work, subject, config.at(), at, selection.rows(null));
        Outputs byPeriod = new Outputs(subject);
        byPeriod.addAll(groups);
        byPeriod.add(Periods.START, periods.startOf(at));
        Outputs total = new Outputs(subject);
        total.add("movement", "COALESCE(sum(" + selection.sql(config.sum()) + "), 0)");
        movements = new Summary(new Subject(config, subject.own("movements"), dialect), selection, byPeriod, total);
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT %s, movement AS opening, movement, movement AS closing FROM (%s) movements"
                .formatted(key().list(), movements.template());
    }

    @Override
    public List<String> probes() {
        return movements.probes();
    }

    @Override
    public Columns key() {
        return movements.key();
    }

    @Override
    public void define(Definition definition) {
        selection.define(definition);
        definition.fixed("group", group.names().toString());
        groups.define(definition);
        definition.column(
                Periods.START, "the " + periods.name() + " of " + config.at().strip());
        AMOUNTS.forEach(name -> definition.column(name, "of " + config.sum().strip()));
    }

    @Override
    public Map<Table, String> ownTables() {
        Map<Table, String> tables = new LinkedHashMap<>(movements.ownTables());
        tables.put(movements.subject().table(), movements.template());
        return tables;
    }

    @Override
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>(movements.indexes());
        indexes.add(new Index(movements.subject().table(), List.of(Periods.START), Index.Use.PLAIN));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.PLAIN));
        indexes.add(new Index(subject.table(), group.names(), Index.Use.NULL_SAFE));
        indexes.add(new Index(subject.table(), List.of(Periods.START), Index.Use.PLAIN));
        return indexes;
    }

    @Override
    public void follow(Run run) {
        movements.regroup(run).ifPresent(touched -> {
            Optional<LocalDate> was = last(run, subject.sql());
            Optional<LocalDate> now = last(run, movements.subject().sql());
            String changed = "SELECT " + key().list() + " FROM " + touched;
            if (was.isPresent() && now.isPresent() && !was.equals(now)) {
                LocalDate from = Collections.min(List.of(was.get(), now.get())).plusDays(1);
                changed += " UNION ALL SELECT %s%s FROM %s WHERE period_start = %s"
                        .formatted(each(""), Periods.sql(from), subject.sql(), Periods.sql(was.get()));
            }
            restate(run, changed);
        });
    }

    @Override
    public void recompute(Run run) {
        movements.recompute(run);
        run.counts(subject).deleted += run.work().run("DELETE FROM " + subject.sql());
        restate(run, "SELECT " + key().list() + " FROM " + movements.subject().sql());
    }

    /** Each group that {@code changed} gives is restated from the earliest period given with it. */
    private void restate(Run run, String changed) {
        Work work = run.work();
        String since = run.keep(
                        "SELECT %smin(period_start) AS _m_since FROM (%s) changed WHERE period_start IS NOT NULL%s"
                                .formatted(
                                        each(""), changed, group.names().isEmpty() ? "" : " GROUP BY " + group.list()))
                .sql();
        String restated = same("t", "s") + " AND t.period_start >= s._m_since";
        String keys = "SELECT %s FROM %s t JOIN %s s ON %s"
                .formatted(key().hidden().named(key().each("t")), subject.sql(), since, restated);
        run.changed(subject, "SELECT * FROM " + run.keep(keys).sql() + " UNION ALL " + keys);
        run.counts(subject).deleted += work.run(dialect.delete(subject.table(), since, restated));
        String bases = run.keep(
                        """
                SELECT %1$sGREATEST(s._m_since, min(m.period_start)) AS _m_first,
                       COALESCE(sum(CASE WHEN m.period_start < s._m_since THEN m.movement END), 0) AS _m_base
                FROM %2$s s JOIN %3$s m ON %4$s AND m.period_start IS NOT NULL AND s._m_since IS NOT NULL
                GROUP BY %1$ss._m_since""".formatted(each("s."), since, movements.subject().sql(), same("m", "s")))
                .sql();
        Optional<LocalDate> first = Periods.date(work, "SELECT min(_m_first) FROM " + bases);
        Optional<LocalDate> last = last(run, movements.subject().sql());
        if (first.isPresent() && last.isPresent()) {
            insert(run, bases, periods.list(run, first.get(), last.get().plusDays(1), ZoneOffset.UTC));
        }
    }

    private void insert(Run run, String bases, String allPeriods) {
        String partition = group.names().isEmpty() ? "" : "PARTITION BY " + group.list("b");
        run.counts(subject).inserted += run.work().run("""
                INSERT INTO %1$s (%2$s, opening, movement, closing)
                SELECT %2$s, opening, movement, opening + movement
                FROM (SELECT %3$sp._m_period AS period_start, COALESCE(m.movement, 0) AS movement,
                             b._m_base + COALESCE(sum(m.movement) OVER (%4$s ORDER BY p._m_period
                                 ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS opening
                      FROM %5$s b JOIN %6$s p ON p._m_period >= b._m_first
                      LEFT JOIN %7$s m ON %8$s AND %9$s) balances""".formatted(
                        subject.sql(),
                        key().list(),
                        each("b."),
                        partition,
                        bases,
                        allPeriods,
                        movements.subject().sql(),
                        same("m", "b"),
                        dialect.same("m.period_start", "p._m_period")));
    }

    private static Optional<LocalDate> last(Run run, String table) {
        return Periods.date(run.work(), "SELECT max(period_start) FROM " + table);
    }

    /** The group's columns, each followed by a comma, since there may be none. */
    private String each(String prefix) {
        return group.names().stream()
                .map(name -> prefix + dialect.quote(name) + ", ")
                .collect(joining());
    }

    private String same(String alias, String otherAlias) {
        return Columns.same(dialect, group.each(alias), group.each(otherAlias));
    }
}
