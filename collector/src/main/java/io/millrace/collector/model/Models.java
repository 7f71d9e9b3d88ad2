package io.millrace.collector.model;

import static java.util.stream.Collectors.toSet;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.ingest.Progress;
import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.mirror.Needs;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.v1.CollectorStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every model in step with the mirrors. A model is built in a transaction of its own, and from then on follows
 * each load within that load's. One that fails is stopped, with those that use it, and all else goes on.
 */
public final class Models {
    private final ModelGraph graph;
    private final SequenceMaster sequences;

    /** A model may read several sources, so with models only one load runs at a time. */
    private final Lock turn = new ReentrantLock(true);

    private boolean prepared;

    /** The current models, bound to the mirrors as last committed. Null when they must be compiled again. */
    private @Nullable List<Model> running;

    public Models(ModelGraph graph, SequenceMaster sequences) {
        this.graph = graph;
        this.sequences = sequences;
    }

    public Needs needs(Table mirror) {
        return graph.needs(mirror);
    }

    /** Runs a load, with no other under way if there are models. */
    public void alone(Runnable load) {
        if (graph.inOrder().isEmpty()) {
            load.run();
        } else {
            inTurn(load);
        }
    }

    /** Before the first load: brings the warehouse in line with the config, and commits. */
    public void prepare(Work work) {
        inTurn(() -> {
            if (prepared) {
                return;
            }
            // This waits for the last commit of a collector that was killed.
            work.run("UPDATE " + work.name(Bookkeeping.POSITIONS) + " SET token = token");
            Progress.readAll(work).forEach(progress -> new Catalog(work, progress.source(), graph::needs).meetNeeds());
            Set<Table> configured = graph.inOrder().stream().map(graph::table).collect(toSet());
            ModelState.readAll(work).forEach((table, state) -> {
                if (!configured.contains(table)) {
                    halt(work, table, state, "it was removed from the config");
                }
            });
            work.session().commit();
            catchUp(work);
            prepared = true;
        });
    }

    /**
     * Updates the current models within a load's transaction.
     *
     * @throws ModelFailure after which the caller rolls back, calls {@link #stop}, and loads again
     */
    public void follow(Work work, MirrorLoad.Outcome load) {
        if (graph.inOrder().isEmpty()) {
            return;
        }
        List<Model> models = running == null || load.reshaped() ? compileCurrent(work) : running;
        running = load.reshaped() ? null : models;
        Run run = new Run(work, sequences, load);
        for (Model model : models) {
            ModelFailure.blame(model.config(), work, () -> {
                if (load.emptied().contains(ModelGraph.mirror(model.config()))) {
                    model.recompute(run);
                } else {
                    model.follow(run);
                }
                return model;
            });
        }
    }

    /** Stops a model and those that use it, and commits. */
    public void stop(Work work, ModelFailure failure) {
        running = null;
        Map<Table, ModelState> states = ModelState.readAll(work);
        Set<String> stopped = new HashSet<>();
        for (ModelConfig config : graph.inOrder()) {
            boolean failed = config.name().equals(failure.model());
            if (failed || graph.uses(config).stream().anyMatch(stopped::contains)) {
                stopped.add(config.name());
                Table table = graph.table(config);
                String problem = failed
                        ? String.valueOf(failure.getMessage())
                        : "it uses " + failure.model() + ", which has stopped";
                halt(work, table, states.getOrDefault(table, ModelState.UNBUILT), problem);
            }
        }
        work.session().commit();
    }

    /** Builds each model that is not current and whose tables are loaded, and commits. */
    public void catchUp(Work work) {
        if (graph.inOrder().isEmpty()) {
            return;
        }
        running = null;
        Compiler compiler = new Compiler(work, graph);
        Set<String> current = new HashSet<>();
        for (ModelConfig config : graph.inOrder()) {
            try {
                compiler.requireTables(config);
                if (compiler.awaited(config).isEmpty() && current.containsAll(graph.uses(config))) {
                    build(work, compiler.compile(config));
                    current.add(config.name());
                }
                work.session().commit();
            } catch (ModelFailure e) {
                work.session().rollback();
                stop(work, e);
            }
        }
    }

    /** The state of each model. The warehouse is {@code inUse} once it has the bookkeeping tables. */
    public List<CollectorStatus.Model> status(Work work, boolean inUse) {
        Map<Table, ModelState> states = inUse ? ModelState.readAll(work) : Map.of();
        List<CollectorStatus.Model> models = new ArrayList<>();
        for (ModelConfig config : graph.inOrder()) {
            ModelState state = states.getOrDefault(graph.table(config), ModelState.UNBUILT);
            CollectorStatus.Model.Builder model =
                    CollectorStatus.Model.newBuilder().setName(config.name());
            if (!state.problem().isEmpty()) {
                model.setState(CollectorStatus.Model.State.STATE_STOPPED).setDetail(state.problem());
            } else if (!state.isCurrent()) {
                List<String> inputs = new ArrayList<>(List.of(config.from()));
                inputs.addAll(graph.uses(config));
                model.setState(CollectorStatus.Model.State.STATE_WAITING)
                        .setDetail("it needs " + String.join(", ", inputs));
            }
            models.add(model.build());
        }
        return models;
    }

    private void build(Work work, Model model) {
        Table table = graph.table(model.config());
        Map<Table, ModelState> states = ModelState.readAll(work);
        ModelState state = states.getOrDefault(table, ModelState.UNBUILT);
        boolean wasThere = work.exists(table);
        ModelFailure.blame(model.config(), work, () -> {
            ModelTable.ensure(work, model, table, state);
            if (!state.isCurrent() || !wasThere) {
                model.recompute(new Run(work, sequences, MirrorLoad.Outcome.NOTHING));
                new ModelState(model.definition(), "").save(work, table);
                Bookkeeping.event(work, table, "built", "");
                for (ModelConfig user : graph.inOrder()) {
                    ModelState used = states.get(graph.table(user));
                    if (used != null && used.isCurrent() && graph.uses(user).contains(table.name())) {
                        halt(work, graph.table(user), used, table.name() + " was built again");
                    }
                }
            }
            return model;
        });
    }

    private List<Model> compileCurrent(Work work) {
        Compiler compiler = new Compiler(work, graph);
        Map<Table, ModelState> states = ModelState.readAll(work);
        List<Model> models = new ArrayList<>();
        for (ModelConfig config : graph.inOrder()) {
            ModelState state = states.getOrDefault(graph.table(config), ModelState.UNBUILT);
            if (state.isCurrent()) {
                Model model = compiler.compile(config);
                ModelTable.ensure(work, model, graph.table(config), state);
                models.add(model);
            }
        }
        return models;
    }

    private static void halt(Work work, Table table, ModelState state, String problem) {
        if (!state.problem().equals(problem)) {
            new ModelState(state.definition(), problem).save(work, table);
            Bookkeeping.event(work, table, "stopped", problem);
        }
    }

    private void inTurn(Runnable work) {
        turn.lock();
        try {
            work.run();
        } finally {
            turn.unlock();
        }
    }
}
