package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Work;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Every day of a range, or of each year that has been used, under keys such as 20240131. */
final class Calendar implements Target {
    private final Subject subject;
    private final ModelConfig.Calendar config;
    private final Dialect dialect;
    private final CalendarDays days;
    private final Outputs outputs;
    private final String alias;
    private final String surrogate;

    Calendar(Subject subject, ModelConfig.Calendar config) {
        this.subject = subject;
        this.config = config;
        dialect = subject.dialect();
        days = new CalendarDays(subject.surrogate(), config.fiscalStart());
        alias = dialect.quote(config.name());
        surrogate = dialect.quote(subject.surrogate());
        outputs = new Outputs(subject);
        days.columns().forEach(column -> outputs.add(column.name(), alias + "." + dialect.quote(column.name())));
        config.columns().forEach(column -> outputs.add(column.name(), subject.expression(column.expression())));
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT %s FROM (%s) %s".formatted(outputs.select(), Columns.template(dialect, days.columns()), alias);
    }

    @Override
    public void define(Definition definition) {
        outputs.define(definition);
        definition.fixed("fiscal_start", Integer.toString(config.fiscalStart()));
        definition.setting(
                "range",
                config.range() == null
                        ? ""
                        : config.range().first() + " to " + config.range().last());
    }

    @Override
    public List<Index> indexes() {
        return List.of(new Index(subject.table(), key().names(), Index.Use.UNIQUE));
    }

    @Override
    public void follow(Run run) {
        // Its rows come from its range, or from the models that use it.
    }

    @Override
    public void recompute(Run run) {
        Work work = run.work();
        List<ModelConfig.Days> wanted = config.range() == null
                ? years(work, "SELECT DISTINCT \"year\" FROM " + subject.sql() + " WHERE " + surrogate + " <> 0")
                : List.of(config.range());
        run.counts(subject).deleted += work.run("DELETE FROM " + subject.sql());
        work.run("INSERT INTO %s (%s) VALUES (0)".formatted(subject.sql(), surrogate));
        add(run, wanted);
        run.rekeyed().add(subject.table());
    }

    @Override
    public void fill(Run run, List<String> columns) {
        recompute(run);
        run.rekeyed().remove(subject.table());
    }

    @Override
    public Map<String, String> member() {
        return Map.of("date", "DATE");
    }

    @Override
    public void ensure(Run run, String wanted) {
        if (config.range() == null) {
            add(run, years(run.work(), """
                    SELECT used FROM (SELECT DISTINCT CAST(EXTRACT(YEAR FROM %s) AS INTEGER) AS used FROM (%s) s) s
                    WHERE used IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %s t WHERE t.%s = s.used * 10000 + 101)""".formatted(Times.ordinary("s.\"date\""), wanted, subject.sql(), surrogate)));
        }
    }

    @Override
    public String lookUp(List<String> by, String at) {
        ModelConfig.Days range = Objects.requireNonNullElse(
                config.range(), new ModelConfig.Days(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)));
        return """
                CASE WHEN %1$s BETWEEN %2$s AND %3$s
                     THEN CAST(date_part('year', %1$s) * 10000 + date_part('month', %1$s) * 100 + date_part('day', %1$s) AS BIGINT)
                     ELSE 0 END""".formatted(by.get(0), Periods.sql(range.first()), Periods.sql(range.last()));
    }

    private void add(Run run, List<ModelConfig.Days> wanted) {
        Stage added = run.stage(days.columns());
        wanted.forEach(range -> days.write(range, added));
        if (!added.isEmpty()) {
            run.counts(subject).inserted += run.work()
                    .run("INSERT INTO %s (%s) SELECT %s FROM %s %s"
                            .formatted(subject.sql(), outputs.columns().list(), outputs.select(), added.sql(), alias));
            run.changed(subject, "SELECT " + surrogate + " AS _m_k1 FROM " + added.sql());
        }
    }

    private static List<ModelConfig.Days> years(Work work, String select) {
        return work.session()
                .query(
                        select,
                        row -> new ModelConfig.Days(
                                LocalDate.of(row.getInt(1), 1, 1), LocalDate.of(row.getInt(1), 12, 31)));
    }
}
