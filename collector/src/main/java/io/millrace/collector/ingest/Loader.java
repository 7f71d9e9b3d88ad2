package io.millrace.collector.ingest;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.model.Models;
import io.millrace.collector.verify.Comparison;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Position;
import io.millrace.v1.Proof;
import io.millrace.v1.TableVerdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes one source's batches durable, each group in one transaction with its position. Unusable after a failure. */
final class Loader implements AutoCloseable {
    /** How long a load that is only copying waits for the next range, and how much it takes before it commits. */
    private static final Duration NEXT_RANGE = Duration.ofMillis(200);

    private static final long COPY_BYTES = 64 << 20;

    private final Loading loading;
    private final Inbox inbox;
    private final Models models;
    private final String source;
    private final Work work;
    private final Spool spool;
    private final CutReader reader;
    private final Audit audit;
    private final Proofs proofs;
    private @Nullable Catalog catalog;
    private long catalogGeneration;
    private Progress progress;

    /** Where the transaction under way will leave the source. */
    private Progress next;

    Loader(Loading loading, String source, Inbox inbox, Proofs proofs) {
        this.inbox = inbox;
        this.loading = loading;
        this.source = source;
        this.proofs = proofs;
        models = loading.models();
        work = new Work(loading.warehouse().open(), loading.warehouse().dialect());
        spool = new Spool(work, source);
        reader = new CutReader(spool, loading.metrics());
        audit = new Audit(work, source);
        try {
            models.prepare(work);
            progress = Progress.read(work, source);
            next = progress;
            work.session().commit();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Progress progress() {
        return progress;
    }

    /** Loads closed cuts, or spools part of an open one. */
    void store(List<Batch> taken) {
        List<Batch> batches = new ArrayList<>(taken);
        Position first = batches.get(0).getPosition();
        if (first.getEpoch() != progress.durable().getEpoch() && first.getSequence() == 1) {
            move(
                    progress.to(Position.newBuilder().setEpoch(first.getEpoch()).build(), 0, progress.sourceTime()),
                    again -> {
                        spool.clear();
                        catalog(again).beginEpoch();
                    });
        }
        requireNext(progress, batches);
        Batch last = batches.get(batches.size() - 1);
        if (!last.hasCutEnd()) {
            next = progress.to(last.getPosition(), progress.applied(), progress.sourceTime());
            progress.replaceWith(work, next);
            spool.add(batches);
            work.session().commit();
            progress = next;
            return;
        }
        try {
            load(batches, false);
        } catch (DatabaseException e) {
            if (!work.session().isDuplicateKey(e)) {
                throw e;
            }
            catalog = null;
            load(batches, true);
        }
    }

    /** Stores that an idle source was still up to date at a later time, which may finish a snapshot's period. */
    void touch(long sourceTime) {
        move(progress.to(progress.durable(), progress.applied(), sourceTime), again -> {});
    }

    @Override
    public void close() {
        work.session().close();
    }

    private void move(Progress target, Consumer<Boolean> alongside) {
        commit(target, again -> {
            alongside.accept(again);
            return MirrorLoad.Outcome.NOTHING;
        });
    }

    private void commit(Progress target, Function<Boolean, MirrorLoad.Outcome> body) {
        next = target;
        long startedAt = Micros.now();
        models.commit(work, new Models.Transaction() {
            @Override
            public MirrorLoad.Outcome begin(boolean again) {
                progress.replaceWith(work, next);
                return body.apply(again);
            }

            @Override
            public void finish(Map<Table, Counts> counts) {
                audit.record(startedAt, progress.applied() + 1, next, counts);
            }
        });
        progress = next;
    }

    private void load(List<Batch> batches, boolean careful) {
        long startNanos = System.nanoTime();
        CutEnd cut = batches.get(batches.size() - 1).getCutEnd();
        boolean proving = cut.hasProof() && proofs.isAwaited(cut.getProof());
        try (Comparison comparison = new Comparison(loading.space())) {
            commit(after(batches), again -> {
                try (MirrorLoad mirrors = new MirrorLoad(work, catalog(again), loading.space(), careful)) {
                    reader.read(progress, batches, mirrors, proving && !again ? comparison : null);
                    goOnCopying(batches, mirrors);
                    return mirrors.finish();
                }
            });
            loading.metrics().timer("loads").update(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            if (proving) {
                answer(cut.getProof(), comparison);
            }
        }
    }

    /** While a first load's ranges keep coming they share one COPY, which never waits for a commit. */
    private void goOnCopying(List<Batch> batches, MirrorLoad mirrors) {
        Progress locked = next;
        long most = Math.min(COPY_BYTES, loading.loadBytes());
        try {
            while (mirrors.isOnlyCopying()
                    && batches.stream().mapToLong(Batch::getSerializedSize).sum() < most) {
                List<Batch> more = inbox.takeMore(NEXT_RANGE);
                if (more.isEmpty()) {
                    break;
                }
                requireNext(next, more);
                batches.addAll(more);
                Progress before = next;
                next = after(more);
                reader.read(before, more, mirrors, null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!next.equals(locked)) {
            locked.replaceWith(work, next);
        }
    }

    private Progress after(List<Batch> cuts) {
        Batch last = cuts.get(cuts.size() - 1);
        return progress.to(
                last.getPosition(),
                last.getPosition().getSequence(),
                Math.max(progress.sourceTime(), last.getCutEnd().getSourceTime()));
    }

    private void answer(Proof proof, Comparison comparison) {
        Mirror mirror = catalog(false).find(proof.getTable());
        if (mirror == null || !proof.getRefusal().isEmpty()) {
            String problem = mirror == null ? "it is no longer captured" : proof.getRefusal();
            proofs.answer(proof, TableVerdict.newBuilder().setProblem(problem).build());
        } else {
            proofs.answer(proof, comparison.with(work, mirror, models.graph().needs(mirror.table())));
        }
        work.session().commit();
    }

    private void requireNext(Progress from, List<Batch> batches) {
        long expected = from.durable().getSequence();
        for (Batch batch : batches) {
            Position position = batch.getPosition();
            if (position.getEpoch() != progress.durable().getEpoch() || position.getSequence() != ++expected) {
                throw UserException.passing(
                        "Cannot load batch " + position.getSequence() + " of " + source + ": the warehouse needs "
                                + expected + ".",
                        "The agent will reconnect and send from there.",
                        null);
            }
        }
    }

    private Catalog catalog(boolean stale) {
        if (catalog == null || stale || catalogGeneration != models.generation()) {
            catalogGeneration = models.generation();
            catalog = new Catalog(work, source, models.graph()::needs);
        }
        return catalog;
    }
}
