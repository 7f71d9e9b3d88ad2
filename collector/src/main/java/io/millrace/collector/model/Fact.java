package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** A fact: an affected row is computed again from its mirror, and looks up the versions that were valid at its time. */
final class Fact implements Model {
    private static final String AT = "_at";

    /** @param by hidden columns that hold the member's key */
    private record Lookup(String name, Members members, Columns by) {}

    private final ModelConfig.Fact config;
    private final Table table;
    private final Input from;
    private final Dialect dialect;
    private final Columns key;
    private final List<Lookup> lookups = new ArrayList<>();

    /** What the table stores, and what is computed on the way there. */
    private final Outputs stored;

    private final Outputs computed;

    Fact(ModelConfig.Fact config, Table table, Input from, Function<String, Members> dimensions, Work work) {
        this.config = config;
        this.table = table;
        this.from = from;
        dialect = from.dialect();
        key = from.key();
        stored = new Outputs(config, dialect);
        computed = new Outputs(config, dialect);
        key.names().forEach(name -> keep(name, from.alias() + "." + dialect.quote(name)));
        for (ModelConfig.Key lookup : config.keys()) {
            stored.add(lookup.name(), "CAST(0 AS BIGINT)");
            lookups.add(lookup(lookup, dimensions.apply(lookup.dimension())));
        }
        config.keys().stream()
                .flatMap(lookup -> lookup.by().stream())
                .flatMap(by -> from.plainColumn(by).stream())
                .forEach(name -> keep(name, from.sql(name)));
        config.columns().forEach(column -> keep(column.name(), from.sql(column.expression())));
        keep(AT, config.at() == null ? from.alias() + "._inserted_at" : instant(work, from.sql(config.at())));
    }

    @Override
    public ModelConfig config() {
        return config;
    }

    @Override
    public String template() {
        return "SELECT " + stored.select() + " FROM " + from.rows();
    }

    @Override
    public String definition() {
        return "fact from " + from.mirror().table() + ": " + computed.select() + "; "
                + lookups.stream()
                        .map(lookup -> lookup.name() + " in " + lookup.members().table())
                        .collect(joining(", "));
    }

    @Override
    public void follow(Run run) {
        Work work = run.work();
        List<String> affected = new ArrayList<>();
        Stage changed = run.load().changedKeys().get(from.mirror().table());
        if (changed != null) {
            affected.add("SELECT %s FROM %s".formatted(key.list(), changed.sql()));
        }
        for (Lookup lookup : lookups) {
            Stage moves = run.moves().get(lookup.members().table().name());
            if (moves != null) {
                affected.add("SELECT %s FROM %s t JOIN %s s ON t.%s = s._m_key AND (t._at >= s._m_at OR s._m_at = %s)"
                        .formatted(
                                key.list("t"),
                                work.name(table),
                                moves.sql(),
                                dialect.quote(lookup.name()),
                                dialect.timestamp(Added.BEGINNING)));
            }
        }
        if (affected.isEmpty()) {
            return;
        }
        String keys = work.name(work.materialize(
                table.name() + " keys",
                "SELECT DISTINCT %s FROM (%s) affected"
                        .formatted(key.asHidden(), String.join(" UNION ALL ", affected))));
        Table rows = work.materialize(
                table.name() + " rows",
                "SELECT %s FROM %s _m_a JOIN %s ON %s"
                        .formatted(
                                computed.select(),
                                keys,
                                from.rows(),
                                Columns.equal(
                                        key.each(from.alias()), key.hidden().each("_m_a"))));
        work.run(dialect.delete(
                table, keys, Columns.equal(key.each("t"), key.hidden().each("s"))));
        insert(run, work.name(rows));
    }

    @Override
    public void recompute(Run run) {
        Work work = run.work();
        work.run("DELETE FROM " + work.name(table));
        insert(run, "(SELECT " + computed.select() + " FROM " + from.rows() + ")");
        work.run(dialect.createIndex(table, Indexes.name(table, "key"), key.names(), true));
        for (Lookup lookup : lookups) {
            work.run(dialect.createIndex(table, Indexes.name(table, lookup.name()), List.of(lookup.name(), AT), false));
        }
        work.session().analyze(table, Long.MAX_VALUE);
    }

    private void insert(Run run, String rows) {
        Map<String, String> values = stored.columns().assignedFrom("r");
        // Anything earlier belongs to a member's first version too.
        String at = "CASE WHEN r._at < %1$s THEN %1$s ELSE r._at END".formatted(dialect.timestamp(Added.BEGINNING));
        for (Lookup lookup : lookups) {
            List<String> by = lookup.by().each("r");
            lookup.members()
                    .infer(
                            run,
                            table.name() + " " + lookup.name(),
                            "SELECT DISTINCT %s FROM %s r WHERE r._at IS NOT NULL AND %s"
                                    .formatted(
                                            lookup.members().key().named(by),
                                            rows,
                                            by.stream()
                                                    .map(part -> part + " IS NOT NULL")
                                                    .collect(joining(" AND "))));
            values.put(lookup.name(), lookup.members().lookUp(by, at));
        }
        run.work()
                .run("INSERT INTO %s (%s) SELECT %s FROM %s r"
                        .formatted(
                                run.work().name(table),
                                stored.columns().list(),
                                String.join(", ", values.values()),
                                rows));
    }

    private void keep(String name, String sql) {
        stored.add(name, sql);
        computed.add(name, sql);
    }

    private Lookup lookup(ModelConfig.Key lookup, Members members) {
        List<String> memberKey = members.key().names();
        if (lookup.by().size() != memberKey.size()) {
            throw new ModelFailure(
                    config,
                    "the key of " + lookup.dimension() + " is " + memberKey + ", and " + lookup.name() + " gives "
                            + lookup.by(),
                    "List one value for each in by.");
        }
        List<String> names = new ArrayList<>();
        for (String by : lookup.by()) {
            names.add("_m_by_" + lookups.size() + "_" + names.size());
            computed.add(names.get(names.size() - 1), from.sql(by));
        }
        return new Lookup(lookup.name(), members, new Columns(dialect, names));
    }

    /** A date counts as the end of that day, and a time without a zone is in the collector's. */
    private String instant(Work work, String sql) {
        String type = work.types("SELECT " + sql + " AS value FROM " + from.rows())
                .values()
                .iterator()
                .next()
                .toLowerCase(Locale.ROOT);
        if (type.equals("date")) {
            return dialect.endOfDay(sql);
        }
        if (!type.startsWith("timestamp") || type.endsWith("]")) {
            throw new ModelFailure(
                    config,
                    "its at is " + type + ", not a date or a timestamp",
                    "Name another column, or cast this one.");
        }
        return "CAST(" + sql + " AS " + dialect.type(ColumnType.of(Kind.TIMESTAMPTZ)) + ")";
    }
}
