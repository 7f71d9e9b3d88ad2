package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.ArrayList;
import java.util.List;

/** A type 2 dimension. */
final class Dimension implements Model {
    private final ModelConfig.Dimension config;
    private final Dialect dialect;
    private final Input from;
    private final Members members;
    private final Outputs outputs;
    private final Columns key;
    private final Versioning versioning;

    Dimension(ModelConfig.Dimension config, Table table, Input from) {
        this.config = config;
        this.from = from;
        dialect = from.dialect();
        if (!from.mirror().isRecording()) {
            throw new ModelFailure(
                    config,
                    config.from() + " has no primary key, so its rows have no history",
                    "Give the table a primary key.");
        }
        key = from.key();
        members = new Members(dialect, table, config.name().replaceFirst("^dim_", "") + "_key", key);
        if (key.names().contains(members.surrogate())) {
            throw new ModelFailure(
                    config,
                    "its surrogate key would be named " + members.surrogate() + ", like the key of " + config.from(),
                    "Give the model another name.");
        }
        outputs = new Outputs(config, dialect);
        outputs.add(members.surrogate(), "CAST(0 AS BIGINT)");
        key.names().forEach(name -> outputs.add(name, from.sql(name)));
        List<String> names = new ArrayList<>();
        for (ModelConfig.Output output : config.columns().isEmpty() ? everyColumn() : config.columns()) {
            if (outputs.add(output.name(), from.sql(output.expression()))) {
                names.add(output.name());
            }
        }
        versioning = new Versioning(members, from, outputs, new Columns(dialect, names));
        outputs.add(Added.VALID_FROM.name(), dialect.timestamp(Added.BEGINNING));
        outputs.add(Added.VALID_TO.name(), dialect.timestamp(Added.END));
        outputs.add(Added.IS_CURRENT.name(), "TRUE");
        outputs.add("is_inferred", "FALSE");
    }

    Members members() {
        return members;
    }

    @Override
    public ModelConfig config() {
        return config;
    }

    @Override
    public String template() {
        return "SELECT " + outputs.select() + " FROM " + from.versions();
    }

    @Override
    public String definition() {
        return "dimension from " + from.mirror().table() + ": " + outputs.select();
    }

    @Override
    public void follow(Run run) {
        Stage changed = run.load().changedKeys().get(from.mirror().table());
        if (changed != null) {
            versioning.redo(
                    run,
                    "SELECT %s, min(_m_at) AS _m_at FROM %s GROUP BY %s"
                            .formatted(key.asHidden(), changed.sql(), key.list()));
        }
    }

    @Override
    public void recompute(Run run) {
        Work work = run.work();
        run.sequences().reserve(config.name(), 0);
        work.run("""
                INSERT INTO %1$s (%2$s, valid_from, valid_to, is_current, is_inferred)
                SELECT 0, %3$s, %4$s, TRUE, FALSE WHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE %2$s = 0)""".formatted(
                        members.name(),
                        members.surrogateSql(),
                        dialect.timestamp(Added.BEGINNING),
                        dialect.timestamp(Added.END)));
        versioning.redo(
                run,
                "SELECT DISTINCT %s, %s AS _m_at FROM %s"
                        .formatted(key.asHidden(), dialect.timestamp(Added.BEGINNING), from.versions()));
        List<String> byMember = new ArrayList<>(key.names());
        byMember.add(Added.VALID_FROM.name());
        work.run(dialect.createIndex(
                members.table(), Indexes.name(members.table(), "key"), List.of(members.surrogate()), true));
        work.run(dialect.createIndex(members.table(), Indexes.name(members.table(), "member"), byMember, true));
        work.session().analyze(members.table(), Long.MAX_VALUE);
    }

    private List<ModelConfig.Output> everyColumn() {
        return from.mirror().columns().stream()
                .map(column -> new ModelConfig.Output(column.historyName(), column.name()))
                .toList();
    }
}
