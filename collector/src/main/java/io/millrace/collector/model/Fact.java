package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A fact: an affected row is computed again from its tables, and looks up the versions that were valid at its time. */
final class Fact implements Model {
    private static final String AT = "_at";

    /**
     * A key of this fact.
     *
     * @param by the computed columns that hold its member
     * @param at the stored column that holds its time, or null if it names the latest version or needs no time
     */
    private record Key(Lookup lookup, Columns by, @Nullable String at) {}

    private final Subject subject;
    private final Selection selection;
    private final Dialect dialect;
    private final List<Key> keys = new ArrayList<>();
    private final Outputs stored;
    private final Outputs computed;

    /** The time for joins that are as of it. Anything before the beginning belongs to the first version too. */
    private final String joinTime;

    Fact(Subject subject, ModelConfig.Fact config, Selection selection, Function<String, Target> targets, Work work) {
        this.subject = subject;
        this.selection = selection;
        dialect = subject.dialect();
        stored = new Outputs(subject);
        computed = new Outputs(subject);
        Relation from = selection.from();
        if (config.at() == null && from.mirror() == null) {
            throw subject.invalid("the rows of " + from.table() + " have no time of insertion", "Give the fact an at.");
        }
        String at = config.at() == null ? from.alias() + "._inserted_at" : instant(work, config.at());
        joinTime = notBeforeBeginning(at);
        stored.addKeyOf(from);
        computed.addKeyOf(from);
        config.keys().forEach(key -> stored.add(key.name(), Lookup.UNKNOWN));
        config.keys().stream()
                .flatMap(key -> key.by().stream())
                .flatMap(by -> selection.plain(by).stream())
                .filter(column ->
                        config.keys().stream().noneMatch(key -> key.name().equals(column.column())))
                .forEach(column -> keep(column.column(), column.sql()));
        config.columns().forEach(column -> keep(Outputs.name(column, selection), selection.sql(column.expression())));
        keep(AT, at);
        config.keys()
                .forEach(key ->
                        keys.add(key(Lookup.of(subject, key, targets.apply(key.dimension()), selection), work)));
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT " + stored.select() + " FROM " + selection.rows(joinTime);
    }

    @Override
    public List<String> probes() {
        return List.of(
                selection.probe(selection.rows(joinTime)),
                "SELECT " + computed.select() + " FROM " + selection.rows(joinTime));
    }

    @Override
    public Columns key() {
        return selection.from().key();
    }

    @Override
    public void define(Definition definition) {
        selection.define(definition);
        stored.define(definition);
        keys.forEach(key -> definition.column(key.lookup().name(), key.lookup().definition()));
    }

    @Override
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>(selection.indexes(false));
        indexes.add(new Index(subject.table(), key().names(), Index.Use.UNIQUE));
        for (Key key : keys) {
            String name = key.lookup().name();
            indexes.add(new Index(
                    subject.table(), key.at() == null ? List.of(name) : List.of(name, key.at()), Index.Use.PLAIN));
        }
        return indexes;
    }

    @Override
    public void follow(Run run) {
        List<String> affected = Affected.rows(run, selection, joinTime);
        for (Key key : keys) {
            run.moves(key.lookup().target())
                    .ifPresent(moves -> affected.add("SELECT %s FROM %s t JOIN %s s ON t.%s = s._m_key%s"
                            .formatted(
                                    key().hidden().named(key().each("t")),
                                    subject.sql(),
                                    moves.sql(),
                                    dialect.quote(key.lookup().name()),
                                    key.at() == null ? "" : " AND t." + dialect.quote(key.at()) + " >= s._m_at")));
        }
        if (affected.isEmpty()) {
            return;
        }
        Work.Filled changed =
                run.keep("SELECT DISTINCT * FROM (" + String.join(" UNION ALL ", affected) + ") affected");
        if (changed.rows() > 0) {
            Rejects.of(subject, selection).clear(run.work(), changed.sql());
            run.counts(subject).deleted += run.work()
                    .run(dialect.delete(
                            subject.table(),
                            changed.sql(),
                            Columns.equal(key().each("t"), key().hidden().each("s"))));
            insert(run, changed.sql());
            run.changed(subject, "SELECT * FROM " + changed.sql());
        }
    }

    @Override
    public void recompute(Run run) {
        run.counts(subject).deleted += run.work().run("DELETE FROM " + subject.sql());
        insert(
                run,
                run.keep("SELECT " + key().asHidden() + " FROM "
                                + selection.from().sql(false))
                        .sql());
    }

    private void insert(Run run, String candidates) {
        Evaluation evaluation =
                new Evaluation(run, subject, candidates, key().hidden(), table -> selection.rowsOf(table, joinTime));
        Work.Filled rows = evaluation.where(selection.where()).select(computed.select(), computed.expressions());
        evaluation
                .failures()
                .ifPresent(failures -> Rejects.of(subject, selection).add(run.work(), "", failures));
        if (rows.rows() == 0) {
            return;
        }
        Map<String, String> values = stored.columns().assignedFrom("r");
        for (Key key : keys) {
            String at = key.at() == null ? subject.end() : notBeforeBeginning("r." + dialect.quote(key.at()));
            values.put(
                    key.lookup().name(),
                    key.lookup().resolve(run, rows.sql(), key.by().each("r"), at));
        }
        run.counts(subject).inserted += run.work()
                .run("INSERT INTO %s (%s) SELECT %s FROM %s r"
                        .formatted(
                                subject.sql(),
                                stored.columns().list(),
                                String.join(", ", values.values()),
                                rows.sql()));
    }

    private void keep(String name, String sql) {
        stored.add(name, sql);
        computed.add(name, sql);
    }

    private Key key(Lookup lookup, Work work) {
        List<String> names = new ArrayList<>();
        for (String by : lookup.by()) {
            names.add("_m_by_" + keys.size() + "_" + names.size());
            computed.add(names.get(names.size() - 1), by);
        }
        String own = lookup.config().at();
        String at = AT;
        if (!lookup.target().isTimed() || ModelConfig.Key.CURRENT.equalsIgnoreCase(own)) {
            at = null;
        } else if (own != null) {
            at = "_" + lookup.name() + AT;
            keep(at, instant(work, own));
        }
        return new Key(lookup, new Columns(dialect, names), at);
    }

    private String notBeforeBeginning(String time) {
        return "CASE WHEN %1$s < %2$s THEN %2$s ELSE %1$s END".formatted(time, subject.beginning());
    }

    /** A date counts as the end of that day, and a time without a zone is in the collector's. */
    private String instant(Work work, String expression) {
        String sql = selection.sql(expression);
        return Times.isDate(work, subject, expression, sql, selection.rows(null))
                ? dialect.endOfDay(sql)
                : "CAST(" + sql + " AS " + dialect.type(ColumnType.of(Kind.TIMESTAMPTZ)) + ")";
    }
}
