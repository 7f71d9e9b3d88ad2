package io.millrace.collector.model;

import static java.util.stream.Collectors.toMap;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.v1.CollectorStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The state of each model and each table's rules, for {@code status}. */
public final class ModelReport {
    private ModelReport() {}

    public static List<CollectorStatus.Model> of(Work work, ModelGraph graph) {
        Compiler compiler = new Compiler(work, graph, false);
        Map<Table, ModelState> states = ModelState.readAll(work);
        Map<String, Long> quarantined = states.isEmpty() ? Map.of() : counts(work, Bookkeeping.REJECTS);
        Map<String, Long> warned = states.isEmpty() ? Map.of() : counts(work, Bookkeeping.WARNINGS);
        List<CollectorStatus.Model> models = new ArrayList<>();
        for (ModelConfig config : compiler.inOrder()) {
            ModelState state = states.getOrDefault(graph.table(config), ModelState.unbuilt(config.name()));
            CollectorStatus.Model.Builder model = CollectorStatus.Model.newBuilder()
                    .setName(config.name())
                    .setQuarantined(quarantined.getOrDefault(config.name(), 0L))
                    .setWarnings(warned.getOrDefault(config.name(), 0L));
            if (!state.problem().isEmpty() && !Pass.isRetired(state)) {
                model.setState(
                                state.invalid()
                                        ? CollectorStatus.Model.State.STATE_INVALID
                                        : CollectorStatus.Model.State.STATE_STOPPED)
                        .setDetail(state.problem());
            } else if (!state.isCurrent()) {
                model.setState(CollectorStatus.Model.State.STATE_WAITING)
                        .setDetail("it waits for "
                                + compiler.awaited(config)
                                        .orElse("the models that it uses, or for the collector to start"));
            }
            models.add(model.build());
        }
        MirrorSettings.misnamed(graph.config(), compiler.mirrors())
                .forEach((name, problem) -> models.add(CollectorStatus.Model.newBuilder()
                        .setName(name)
                        .setState(CollectorStatus.Model.State.STATE_STOPPED)
                        .setDetail(problem)
                        .build()));
        return models;
    }

    private static Map<String, Long> counts(Work work, Table list) {
        return work
                .session()
                .query(
                        "SELECT %1$s, count(DISTINCT row_key) FROM %2$s GROUP BY 1"
                                .formatted(Rejects.OWNER, work.name(list)),
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
