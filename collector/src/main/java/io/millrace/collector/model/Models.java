package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ingest.Progress;
import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.v1.CollectorStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Keeps every model in step with the mirrors, within each load's own transaction. If a model fails, the transaction is
 * tried again: with that model {@link Screening screened}, and failing that without the model.
 */
public final class Models {
    /** How long a model's rows go on being screened after one has failed, and how often a stopped one is retried. */
    private static final Duration WHILE = Duration.ofMinutes(1);

    /** A transaction that the models take part in. It may be begun more than once. */
    public interface Transaction {
        /** Does all that comes before the models. {@code again} says that what was cached may no longer be true. */
        MirrorLoad.Outcome begin(boolean again);

        /** Does all that comes after them, short of committing. */
        default void finish(Map<Table, Counts> counts) {}
    }

    private final SequenceMaster sequences;

    /** A model may read several sources, so with models only one load runs at a time. Without, any number do. */
    private final ReadWriteLock turn = new ReentrantReadWriteLock(true);

    private final Screening screening = new Screening();
    private final AtomicLong generation = new AtomicLong();
    private volatile ModelGraph graph;

    /** The current models, bound to the mirrors as last committed. */
    private List<Model> running = List.of();

    private boolean anyStopped;
    private long nextRetryNanos;

    public Models(ModelGraph graph, SequenceMaster sequences) {
        this.graph = graph;
        this.sequences = sequences;
    }

    public ModelGraph graph() {
        return graph;
    }

    /** Changes whenever a config is adopted, after which a loader must read its catalog again. */
    public long generation() {
        return generation.get();
    }

    /** Before the first load, and if the warehouse has been emptied since: brings it in line with the config. */
    public void prepare(Work work) {
        long known = generation();
        boolean prepared = known > 0 && Bookkeeping.exists(work);
        work.session().rollback();
        if (!prepared) {
            holding(turn.writeLock(), () -> {
                if (generation() == known) {
                    adopt(work, graph, Set.of());
                }
            });
        }
    }

    /** Takes up a config, and recomputes the named models whatever that loses. If one of those fails, nothing changes. */
    public void adopt(Work work, ModelGraph next, Set<String> rebuilding) {
        holding(turn.writeLock(), () -> {
            Bookkeeping.ensure(work);
            for (String reader : next.config().readers()) {
                if (!work.session().hasRole(reader)) {
                    throw new UserException(
                            "Cannot let " + reader + " read the models: the warehouse has no such role.",
                            "Create the role, or remove it from readers in collector.yaml. DuckDB has no roles.");
                }
            }
            attempt(work, next, true, rebuilding, again -> {
                // This waits for the last commit of a collector that was killed.
                work.run("UPDATE " + work.name(Bookkeeping.POSITIONS) + " SET token = token");
                Progress.readAll(work)
                        .forEach(progress -> new Catalog(work, progress.source(), next::needs).meetNeeds());
                return MirrorLoad.Outcome.NOTHING;
            });
            graph = next;
            generation.incrementAndGet();
        });
    }

    /** Runs a transaction with the models following it, and commits. After a failure it has been rolled back. */
    public void commit(Work work, Transaction transaction) {
        turn.readLock().lock();
        try {
            if (graph.isEmpty()) {
                undoOnFailure(work, () -> {
                    transaction.finish(transaction.begin(false).counts());
                    work.session().commit();
                });
                return;
            }
        } finally {
            turn.readLock().unlock();
        }
        holding(
                turn.writeLock(),
                () -> attempt(
                        work, graph, anyStopped && System.nanoTime() - nextRetryNanos > 0, Set.of(), transaction));
    }

    private void attempt(
            Work work, ModelGraph models, boolean retrying, Set<String> rebuilding, Transaction transaction) {
        screening.expire(WHILE);
        Map<String, ModelFailure> failures = new HashMap<>();
        Map<String, ModelFailure> firstFailures = new HashMap<>();
        long startNanos = System.nanoTime();
        for (boolean again = false; ; again = true) {
            boolean isRepeat = again;
            try {
                undoOnFailure(work, () -> once(work, models, transaction, isRepeat, failures, retrying, rebuilding));
                break;
            } catch (ModelFailure e) {
                // If screening does not help, the user needs the first failure, not the screening's.
                ModelFailure first = firstFailures.computeIfAbsent(e.model(), model -> e);
                boolean worthScreening = e.fault() == ModelFailure.Cause.VALUE && screening.deepen(e.model());
                if (!worthScreening && failures.put(e.model(), first) != null) {
                    throw e;
                }
            }
        }
        if (retrying || !failures.isEmpty()) {
            // However costly a retry is, it takes no more than a tenth of the time.
            nextRetryNanos = System.nanoTime() + Math.max(WHILE.toNanos(), 10 * (System.nanoTime() - startNanos));
        }
    }

    private void once(
            Work work,
            ModelGraph models,
            Transaction transaction,
            boolean again,
            Map<String, ModelFailure> failures,
            boolean retrying,
            Set<String> rebuilding) {
        MirrorLoad.Outcome load = transaction.begin(again);
        Run run = new Run(work, sequences, load, screening);
        List<Model> current = running;
        boolean stopped = anyStopped;
        if (retrying || load.reshaped() || !failures.isEmpty()) {
            Pass pass = new Pass(run, models);
            current = pass.over(failures, retrying || load.reshaped(), rebuilding);
            stopped = pass.anyStopped();
            requireRebuilt(work, models, current, rebuilding);
        } else {
            for (Model model : running) {
                ModelFailure.running(model.subject().config(), work, () -> Pass.follow(run, models, model));
            }
        }
        transaction.finish(run.counts());
        // If the commit's outcome is unknown, so is which models are current.
        anyStopped = true;
        long retry = nextRetryNanos;
        nextRetryNanos = System.nanoTime();
        work.session().commit();
        running = current;
        anyStopped = stopped;
        nextRetryNanos = retry;
    }

    private static void requireRebuilt(Work work, ModelGraph models, List<Model> current, Set<String> rebuilding) {
        for (String name : rebuilding) {
            if (current.stream()
                    .noneMatch(model -> model.subject().config().name().equals(name))) {
                String detail = ModelReport.of(work, models).stream()
                        .filter(model -> model.getName().equals(name))
                        .map(CollectorStatus.Model::getDetail)
                        .collect(joining());
                throw new UserException("Cannot rebuild " + name + ": " + detail, "Nothing was changed.");
            }
        }
    }

    private static void undoOnFailure(Work work, Runnable transaction) {
        try {
            transaction.run();
        } catch (RuntimeException e) {
            try {
                work.session().rollback();
            } catch (RuntimeException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    private static void holding(Lock lock, Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
