package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Counts;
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
        Outputs named = new Outputs(subject);
        config.columns().forEach(column -> named.add(column, selection));
        config.keys().stream()
                .flatMap(key -> key.by().stream())
                .flatMap(by -> selection.plain(by).stream())
                .forEach(column -> keep(Outputs.freeName(column, stored, named), column.sql()));
        stored.addAll(named);
        computed.addAll(named);
        keep(AT, at);
        config.keys()
                .forEach(key ->
                        keys.add(key(Lookup.of(subject, key, targets.apply(key.dimension()), selection), work)));
        Mirror mirror = from.mirror();
        boolean usesTime = keys.stream().anyMatch(key -> AT.equals(key.at()))
                || selection.links().stream().anyMatch(Selection.Link::asOf);
        if (config.at() == null && usesTime && mirror != null && mirror.isBag()) {
            throw subject.invalid(
                    from.table() + " has no primary key, so a reload would forget when its rows were inserted",
                    "Give the fact an at.");
        }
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
        List<String> affected = Affected.rows(run, subject, selection, joinTime);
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
        Work.Filled changed = run.keep("SELECT DISTINCT * FROM (%s) affected ORDER BY %s"
                .formatted(String.join(" UNION ALL ", affected), key().hidden().list()));
        if (changed.rows() > 0) {
            Rejects.of(subject, selection).clear(run.work(), changed.sql());
            merge(run, changed, compute(run, changed.sql()));
            run.changed(subject, "SELECT * FROM " + changed.sql());
        }
    }

    @Override
    public void recompute(Run run) {
        run.counts(subject).deleted += run.work().run("DELETE FROM " + subject.sql());
        Work.Filled rows = compute(
                run,
                run.keep("SELECT " + key().asHidden() + " FROM "
                                + selection.from().sql(false))
                        .sql());
        Map<String, String> values = stored.columns().assignedFrom("r");
        keys.forEach(key -> values.put(
                key.lookup().name(),
                key.lookup().resolve(run, rows.sql(), key.by().each("r"), time(key))));
        run.counts(subject).inserted += run.work().insert(subject.table(), values, rows.sql() + " r");
    }

    private Work.Filled compute(Run run, String candidates) {
        Evaluation evaluation =
                new Evaluation(run, subject, candidates, key().hidden(), table -> selection.rowsOf(table, joinTime));
        Work.Filled rows = evaluation.where(selection.where()).select(computed.select(), computed.expressions());
        evaluation
                .failures()
                .ifPresent(failures -> Rejects.of(subject, selection).add(run.work(), "", failures));
        return rows;
    }

    /** A row that stays is updated, because that writes no index unless one of its keys has changed. */
    private void merge(Run run, Work.Filled changed, Work.Filled rows) {
        Work work = run.work();
        Counts counts = run.counts(subject);
        if (rows.rows() < changed.rows()) {
            String gone = run.keep("SELECT * FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s r WHERE %s)"
                            .formatted(
                                    changed.sql(),
                                    rows.sql(),
                                    Columns.equal(
                                            key().each("r"), key().hidden().each("s"))))
                    .sql();
            counts.deleted += work.run(dialect.delete(
                    subject.table(),
                    gone,
                    Columns.equal(key().each("t"), key().hidden().each("s"))));
        }
        if (rows.rows() > 0) {
            String resolved = resolve(run, rows.sql());
            Columns columns = stored.columns();
            counts.updated += work.run(dialect.update(
                    subject.table(),
                    columns.assignedFrom("s"),
                    resolved,
                    "s._m_stored = 1 AND " + key().match("t", "s") + " AND "
                            + dialect.differs(columns.each("t"), columns.each("s"))));
            counts.inserted +=
                    work.insert(subject.table(), columns.assignedFrom("r"), resolved + " r WHERE r._m_stored = 0");
        }
    }

    /** The rows with their keys, and with whether each is stored already. Members are seldom missing, so that is asked last. */
    private String resolve(Run run, String rows) {
        Map<String, String> values = computed.columns().assignedFrom("r");
        for (Key key : keys) {
            Lookup lookup = key.lookup();
            values.put(
                    lookup.name(),
                    lookup.target().isTimed()
                            ? lookup.target().lookUp(key.by().each("r"), time(key))
                            : lookup.resolve(run, rows, key.by().each("r"), time(key)));
        }
        values.put("_m_stored", "CASE WHEN " + key().each("t").get(0) + " IS NULL THEN 0 ELSE 1 END");
        String resolved = run.keep("SELECT %s FROM %s r LEFT JOIN %s t ON %s"
                        .formatted(
                                new Columns(dialect, List.copyOf(values.keySet())).named(List.copyOf(values.values())),
                                rows,
                                subject.sql(),
                                key().match("t", "r")))
                .sql();
        for (Key key : keys) {
            String name = dialect.quote(key.lookup().name());
            String unknown = name + " = 0 AND "
                    + key.by().each("r").stream().map(by -> by + " IS NOT NULL").collect(joining(" AND "));
            if (key.lookup().target().isTimed()
                    && run.work().count("SELECT 1 FROM " + resolved + " r WHERE " + unknown) > 0) {
                String found = key.lookup()
                        .resolve(
                                run,
                                "(SELECT * FROM " + resolved + " r WHERE " + unknown + ")",
                                key.by().each("r"),
                                time(key));
                run.work().run("UPDATE %s AS r SET %s = %s WHERE %s".formatted(resolved, name, found, unknown));
            }
        }
        return resolved;
    }

    /** When a row, called {@code r}, happened for one of its keys. */
    private String time(Key key) {
        return key.at() == null ? subject.end() : notBeforeBeginning("r." + dialect.quote(key.at()));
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
