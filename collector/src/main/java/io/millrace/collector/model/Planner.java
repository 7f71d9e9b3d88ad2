package io.millrace.collector.model;

import static java.util.stream.Collectors.toSet;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Needs;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.v1.PlanStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says what a config would change in the warehouse, and changes nothing. */
public final class Planner {
    private final Work work;
    private final ModelGraph graph;
    private final Compiler compiler;
    private final Map<Table, ModelState> states;
    private final Set<String> bound = new HashSet<>();
    private final List<PlanStep> steps = new ArrayList<>();

    private Planner(Work work, ModelGraph graph) {
        this.work = work;
        this.graph = graph;
        compiler = new Compiler(work, graph, true);
        states = ModelState.readAll(work);
    }

    /** A step for each model, and for each mirror that would change. */
    public static List<PlanStep> plan(Work work, ModelGraph graph) {
        Planner planner = new Planner(work, graph);
        planner.compiler.mirrors().forEach(planner::plan);
        MirrorSettings.misnamed(graph.config(), planner.compiler.mirrors())
                .forEach((name, problem) -> planner.add(name, PlanStep.Action.ACTION_WAIT, List.of(problem)));
        List<ModelConfig> configs = planner.compiler.inOrder();
        configs.forEach(planner::plan);
        Set<Table> configured = configs.stream().map(graph::table).collect(toSet());
        planner.states.forEach((table, state) -> {
            if (state.isBuilt() && !Pass.isRetired(state) && !configured.contains(table)) {
                boolean rules = table.schema().equals(Bookkeeping.SCHEMA);
                planner.add(
                        state.name(),
                        PlanStep.Action.ACTION_RETIRE,
                        List.of(rules ? "their rows are released" : table + " stays, and is no longer kept current"));
            }
        });
        return planner.steps;
    }

    private void plan(Mirror mirror) {
        Needs needs = graph.needs(mirror.table());
        List<String> changes = new ArrayList<>();
        if (needs.history() && !mirror.isRecording() && !mirror.isBag()) {
            changes.add("its history begins");
        }
        mirror.lacking(needs).forEach(column -> changes.add("column " + column.name() + " is added"));
        if (!changes.isEmpty()) {
            add(mirror.table().toString(), PlanStep.Action.ACTION_ALTER, changes);
        }
    }

    private void plan(ModelConfig config) {
        ModelState state = states.getOrDefault(graph.table(config), ModelState.unbuilt(config.name()));
        Optional<String> awaited = compiler.awaited(config)
                .or(() -> graph.uses(config).stream()
                        .map(ModelConfig::name)
                        .filter(name -> !bound.contains(name))
                        .findFirst());
        if (awaited.isPresent()) {
            add(
                    config.name(),
                    PlanStep.Action.ACTION_WAIT,
                    List.of(compiler.missingTable(config)
                            .map(Throwable::getMessage)
                            .orElse("it waits for " + awaited.get())));
            return;
        }
        try {
            Edit edit = compiler.edit(compiler.compile(config), state);
            bound.add(config.name());
            describe(config, state, edit);
        } catch (ModelFailure e) {
            work.session().rollback();
            add(
                    config.name(),
                    state.definition().isEditedIn(config)
                            ? PlanStep.Action.ACTION_INVALID
                            : PlanStep.Action.ACTION_WAIT,
                    List.of(String.valueOf(e.getMessage())));
        }
    }

    private void describe(ModelConfig config, ModelState state, Edit edit) {
        if (edit.existing().isEmpty()) {
            String columns = config instanceof ModelConfig.Checks
                    ? "every row is checked"
                    : "with " + String.join(", ", edit.wanted().keySet());
            add(config.name(), PlanStep.Action.ACTION_CREATE, List.of(columns));
        } else if (!edit.losses().isEmpty()) {
            List<String> changes = new ArrayList<>(edit.losses());
            changes.addAll(edit.gains());
            if (edit.changesGrain()) {
                changes.add("no row or surrogate key is kept");
            }
            add(config.name(), PlanStep.Action.ACTION_REBUILD, changes);
        } else {
            List<String> changes = new ArrayList<>(edit.gains());
            if (!state.isCurrent()) {
                changes.add("it had stopped, and catches up");
            }
            add(config.name(), changes.isEmpty() ? PlanStep.Action.ACTION_NONE : PlanStep.Action.ACTION_ALTER, changes);
        }
    }

    private void add(String name, PlanStep.Action action, List<String> details) {
        steps.add(PlanStep.newBuilder()
                .setName(name)
                .setAction(action)
                .addAllDetails(details)
                .build());
    }
}
