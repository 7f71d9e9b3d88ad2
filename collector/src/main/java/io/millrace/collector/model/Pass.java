package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A pass that looks at every model afresh: builds, alters, stops or resumes it as needed, and then has it follow. */
final class Pass {
    private static final String REMOVED = "it is no longer in the config";

    private final Run run;
    private final Work work;
    private final ModelGraph graph;
    private final Compiler compiler;
    private final Map<Table, ModelState> states;
    private final List<Model> running = new ArrayList<>();
    private final Set<String> stopped = new HashSet<>();

    Pass(Run run, ModelGraph graph) {
        this.run = run;
        this.graph = graph;
        work = run.work();
        compiler = new Compiler(work, graph, false);
        states = ModelState.readAll(work);
    }

    /** Has a current model follow the run's changes, or recomputes it if those are not listed. */
    static void follow(Run run, ModelGraph graph, Model model) {
        ModelConfig config = model.subject().config();
        boolean everything = config instanceof ModelConfig.Derived
                && (graph.inputs(config).stream().anyMatch(run.replaced()::contains)
                        || graph.targets(config).stream().map(graph::table).anyMatch(run.rekeyed()::contains));
        if (everything) {
            Rejects.forget(run.work(), config.name());
            model.recompute(run);
            run.replaced().add(model.subject().table());
        } else {
            model.follow(run);
        }
    }

    /**
     * Returns the models that are now current, in order.
     *
     * @param failures of earlier attempts at this transaction; those models are stopped
     * @param retrying whether models that had stopped are tried again
     * @param rebuilding the models to recompute, whatever that loses
     */
    List<Model> over(Map<String, ModelFailure> failures, boolean retrying, Set<String> rebuilding) {
        List<ModelConfig> configs = compiler.inOrder();
        retire(configs.stream().map(graph::table).collect(toSet()));
        for (ModelConfig config : configs) {
            ModelState state = states.getOrDefault(graph.table(config), ModelState.unbuilt(config.name()));
            Optional<ModelFailure> failure =
                    Optional.ofNullable(failures.get(config.name())).or(() -> compiler.missingTable(config));
            Optional<String> blocker = graph.uses(config).stream()
                    .map(ModelConfig::name)
                    .filter(stopped::contains)
                    .findFirst();
            if (failure.isPresent()) {
                boolean invalid = failure.get().fault() == ModelFailure.Cause.MODEL
                        && state.definition().isEditedIn(config);
                stop(config, state, String.valueOf(failure.get().getMessage()), invalid);
            } else if (blocker.isPresent()) {
                stop(config, state, "it uses " + blocker.get() + ", which has stopped", false);
            } else if (!state.problem().isEmpty() && !retrying) {
                stopped.add(config.name());
            } else if (compiler.awaited(config).isEmpty()
                    && graph.uses(config).stream().allMatch(this::isRunning)) {
                advance(config, state, rebuilding.contains(config.name()));
            } else if (state.isBuilt()) {
                stop(
                        config,
                        state,
                        "it waits for " + compiler.awaited(config).orElse("the models that it uses"),
                        false);
            } else {
                ModelState.delete(work, graph.table(config));
            }
        }
        return running;
    }

    boolean anyStopped() {
        return !stopped.isEmpty();
    }

    private void advance(ModelConfig config, ModelState state, boolean rebuilding) {
        Model model = compiler.compile(config);
        Table table = model.subject().table();
        Edit edit = compiler.edit(model, state);
        if (!edit.losses().isEmpty() && !rebuilding) {
            stop(
                    config,
                    state,
                    "%s, so it waits for a rebuild (%s).\nRun millrace rebuild %s, or undo the edit."
                            .formatted(String.join(", ", edit.losses()), config.origin(), config.name()),
                    false);
            return;
        }
        boolean stale = rebuilding || !state.isCurrent();
        ModelFailure.running(config, work, () -> {
            if (edit.isNone() && !stale) {
                follow(run, graph, model);
                return;
            }
            new Building(run, model, edit).apply(stale, () -> follow(run, graph, model));
            new ModelState(config.name(), edit.after(), "", false).save(work, table);
            if (!(config instanceof ModelConfig.Checks)) {
                String kind =
                        edit.existing().isEmpty() ? "built" : rebuilding ? "rebuilt" : stale ? "caught up" : "altered";
                Bookkeeping.event(
                        work,
                        table,
                        kind,
                        edit.existing().isEmpty()
                                ? ""
                                : Stream.concat(edit.losses().stream(), edit.gains().stream())
                                        .collect(joining(", ")));
            }
        });
        running.add(model);
    }

    /** A removed model's table stays. It is marked, so that it is recomputed if the model returns. */
    private void retire(Set<Table> configured) {
        states.forEach((table, state) -> {
            if (configured.contains(table) || state.problem().equals(REMOVED)) {
                return;
            }
            Rejects.forget(work, state.name());
            if (state.isBuilt() && !table.schema().equals(Bookkeeping.SCHEMA)) {
                new ModelState(state.name(), state.definition(), REMOVED, false).save(work, table);
                Bookkeeping.event(work, table, "stopped", REMOVED);
            } else {
                if (state.isBuilt()) {
                    work.run("DROP TABLE IF EXISTS " + work.name(table));
                }
                ModelState.delete(work, table);
            }
        });
    }

    static boolean isRetired(ModelState state) {
        return state.problem().equals(REMOVED);
    }

    private void stop(ModelConfig config, ModelState state, String problem, boolean invalid) {
        stopped.add(config.name());
        if (!state.problem().equals(problem) || state.invalid() != invalid) {
            Table table = graph.table(config);
            new ModelState(config.name(), state.definition(), problem, invalid).save(work, table);
            Bookkeeping.event(
                    work,
                    config instanceof ModelConfig.Checks checks
                            ? graph.table(checks.rows().from())
                            : table,
                    config instanceof ModelConfig.Checks ? "rules stopped" : "stopped",
                    problem);
        }
    }

    private boolean isRunning(ModelConfig config) {
        return running.stream()
                .anyMatch(model -> model.subject().config().name().equals(config.name()));
    }
}
