package io.millrace.collector.model;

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
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** A fact: an affected row is computed again from its tables, and looks up the versions that were valid at its time. */
final class Fact implements Model {
    private static final String AT = "_at";

    private final Subject subject;
    private final Selection selection;
    private final Dialect dialect;
    private final List<FactKey> keys = new ArrayList<>();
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
        joinTime = subject.notBeforeBeginning(at);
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
        keys.stream()
                .flatMap(key -> Stream.of(key.name(), key.at()))
                .filter(Objects::nonNull)
                .distinct()
                .forEach(column -> indexes.add(new Index(subject.table(), List.of(column), Index.Use.PLAIN)));
        return indexes;
    }

    @Override
    public boolean updatesRows() {
        return true;
    }

    @Override
    public void follow(Run run) {
        List<String> affected = new ArrayList<>();
        Affected.rows(run, subject, selection, joinTime)
                .forEach(rows -> affected.add("SELECT changed.*, 0 AS _m_moved FROM (" + rows + ") changed"));
        keys.forEach(key -> key.moved(run, key()).ifPresent(affected::add));
        if (affected.isEmpty()) {
            return;
        }
        Work.Filled changed =
                run.keep("SELECT %1$s, max(_m_moved) AS _m_moved FROM (%2$s) affected GROUP BY %1$s ORDER BY %1$s"
                        .formatted(key().hidden().list(), String.join(" UNION ALL ", affected)));
        if (changed.rows() > 0) {
            Rejects.of(subject, selection).clear(run.work(), changed.sql());
            merge(run, changed, resolve(run, compared(compute(run, changed.sql()))));
            run.changed(subject, "SELECT " + key().hidden().list() + " FROM " + changed.sql());
        }
    }

    @Override
    public void recompute(Run run) {
        run.counts(subject).deleted += run.work().run("DELETE FROM " + subject.sql());
        String all = run.keep("SELECT " + key().asHidden() + ", 1 AS _m_moved FROM "
                        + selection.from().sql(false))
                .sql();
        Map<String, String> values = computed.columns().assignedFrom("r");
        keys.forEach(key -> values.put(key.name(), FactKey.NOT_KNOWN));
        values.put("_m_stored", "0");
        String rows = resolve(run, "SELECT " + Columns.named(dialect, values) + " FROM (" + compute(run, all) + ") r")
                .sql();
        // In the order of their key, rows that were written together in the source stay together.
        run.counts(subject).inserted += run.work()
                .insert(subject.table(), stored.columns().assignedFrom("r"), rows + " r ORDER BY " + key().list("r"));
    }

    /** A query for the candidates' rows. Those on which an expression fails are listed as rejects. */
    private String compute(Run run, String candidates) {
        Columns carried = key().hidden().plus(List.of("_m_moved"));
        Evaluation evaluation =
                new Evaluation(run, subject, candidates, carried, table -> selection.rowsOf(table, joinTime));
        String rows = evaluation.within(selection).query(computed.select() + ", _m_a._m_moved", computed.expressions());
        evaluation
                .failures()
                .ifPresent(failures -> Rejects.of(subject, selection).add(run.work(), "", failures));
        return rows;
    }

    /** Adds to each row whether it is stored, and each stored key that is still right, or else NULL. */
    private String compared(String rows) {
        Map<String, String> values = computed.columns().assignedFrom("r");
        keys.forEach(key -> values.put(key.name(), key.ifStillRight()));
        values.put("_m_stored", "CASE WHEN " + key().each("t").get(0) + " IS NULL THEN 0 ELSE 1 END");
        return "SELECT %s FROM (%s) r LEFT JOIN %s t ON %s"
                .formatted(Columns.named(dialect, values), rows, subject.sql(), key().match("t", "r"));
    }

    /**
     * Stores the rows with all their keys. They go in the order of the first versioned key's members, so that each page of that
     * dimension, and of the fact's index on it, is visited once.
     */
    private Work.Filled resolve(Run run, String compared) {
        String order = keys.stream()
                .filter(FactKey::isTimed)
                .findFirst()
                .map(key -> " ORDER BY " + key.by().list())
                .orElse("");
        String rows = keys.stream().allMatch(FactKey::isTimed)
                ? "(" + compared + order + ")"
                : run.keep(compared + order).sql();
        Map<String, String> values =
                computed.columns().plus(List.of("_m_stored")).assignedFrom("r");
        keys.forEach(key -> values.put(key.name(), key.find(run, rows)));
        Work.Filled resolved = run.keep("SELECT " + Columns.named(dialect, values) + " FROM " + rows + " r");
        keys.forEach(key -> key.inferMissing(run, resolved.sql()));
        return resolved;
    }

    /** A row that stays is updated, because that writes no index unless one of its keys has changed. */
    private void merge(Run run, Work.Filled changed, Work.Filled rows) {
        Work work = run.work();
        Counts counts = run.counts(subject);
        if (rows.rows() < changed.rows()) {
            String gone = run.keep("SELECT * FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s r WHERE %s) ORDER BY %s"
                            .formatted(
                                    changed.sql(),
                                    rows.sql(),
                                    key().matchHidden("r", "s"),
                                    key().hidden().list()))
                    .sql();
            counts.deleted += work.run(dialect.delete(subject.table(), gone, key().matchHidden("t", "s")));
        }
        if (rows.rows() > 0) {
            Columns columns = stored.columns();
            counts.updated += work.run(dialect.update(
                    subject.table(),
                    columns.assignedFrom("s"),
                    "(SELECT * FROM %s WHERE _m_stored = 1 ORDER BY %s)".formatted(rows.sql(), key().list()),
                    key().match("t", "s") + " AND " + dialect.differs(columns.each("t"), columns.each("s"))));
            counts.inserted +=
                    work.insert(subject.table(), columns.assignedFrom("r"), rows.sql() + " r WHERE r._m_stored = 0");
        }
    }

    private void keep(String name, String sql) {
        stored.add(name, sql);
        computed.add(name, sql);
    }

    private FactKey key(Lookup lookup, Work work) {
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
        List<String> kept = lookup.config().by().stream()
                .flatMap(by -> stored.nameOf(selection.sql(by)).stream())
                .toList();
        return new FactKey(subject, lookup, new Columns(dialect, names), new Columns(dialect, kept), at);
    }

    /** A date counts as the end of that day, and a time without a zone is in the collector's. */
    private String instant(Work work, String expression) {
        String sql = selection.sql(expression);
        return Times.isDate(work, subject, expression, sql, selection.rows(null))
                ? dialect.endOfDay(sql)
                : "CAST(" + sql + " AS " + dialect.type(ColumnType.of(Kind.TIMESTAMPTZ)) + ")";
    }
}
