package io.millrace.collector.ingest;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.model.ModelFailure;
import io.millrace.collector.verify.Comparison;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Position;
import io.millrace.v1.Proof;
import io.millrace.v1.TableVerdict;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes one source's batches durable, each group in one transaction with its position. Unusable after a failure. */
final class Loader implements AutoCloseable {
    private final Loading loading;
    private final String source;
    private final Work work;
    private final Spool spool;
    private final Proofs proofs;
    private final RowBuffer payload = new RowBuffer(2 * Payloads.TARGET_BYTES);
    private Catalog catalog;
    private Progress progress;

    Loader(Loading loading, String source, Proofs proofs) {
        this.loading = loading;
        this.source = source;
        this.proofs = proofs;
        work = new Work(loading.warehouse().open(), loading.warehouse().dialect());
        spool = new Spool(work, source);
        try {
            Bookkeeping.ensure(work);
            loading.models().prepare(work);
            progress = Progress.read(work, source);
            catalog = readCatalog();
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
    void store(List<Batch> batches) {
        Position first = batches.get(0).getPosition();
        if (first.getEpoch() != progress.durable().getEpoch() && first.getSequence() == 1) {
            commit(() -> {
                Progress next = progress.moveTo(
                        work, Position.newBuilder().setEpoch(first.getEpoch()).build(), 0, progress.sourceTime());
                spool.clear();
                catalog.beginEpoch();
                return next;
            });
        }
        requireNext(batches);
        Batch last = batches.get(batches.size() - 1);
        if (last.hasCutEnd()) {
            loading.models().alone(() -> loadUntilDone(batches));
        } else {
            commit(() -> {
                Progress next = progress.moveTo(work, last.getPosition(), progress.applied(), progress.sourceTime());
                spool.add(batches);
                return next;
            });
        }
    }

    /** Stores that an idle source was still up to date at a later time. */
    void touch(long sourceTime) {
        commit(() -> progress.moveTo(work, progress.durable(), progress.applied(), sourceTime));
    }

    @Override
    public void close() {
        work.session().close();
    }

    private void loadUntilDone(List<Batch> batches) {
        boolean careful = false;
        while (true) {
            try {
                load(batches, careful);
                return;
            } catch (DatabaseException e) {
                if (careful || !work.session().isDuplicateKey(e)) {
                    throw e;
                }
                careful = true;
                work.session().rollback();
            } catch (ModelFailure e) {
                work.session().rollback();
                loading.models().stop(work, e);
            }
            catalog = readCatalog();
        }
    }

    private void load(List<Batch> batches, boolean careful) {
        long startNanos = System.nanoTime();
        Batch last = batches.get(batches.size() - 1);
        CutEnd lastCut = last.getCutEnd();
        boolean proving = lastCut.hasProof() && proofs.isAwaited(lastCut.getProof());
        try (MirrorLoad mirrors = new MirrorLoad(work, catalog, loading.space(), careful);
                Comparison comparison = new Comparison(loading.space())) {
            Consumer<Batch> reader = batch -> read(batch, mirrors, proving ? comparison : null);
            commit(() -> {
                Progress next = progress.moveTo(
                        work, last.getPosition(), last.getPosition().getSequence(), lastCut.getSourceTime());
                readCuts(batches, mirrors, reader);
                loading.models().follow(work, mirrors.finish());
                return next;
            });
            if (lastCut.getReloadedCount() > 0) {
                loading.models().catchUp(work);
            }
            loading.metrics().timer("loads").update(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            if (proving) {
                answer(lastCut.getProof(), comparison);
            }
        } finally {
            payload.release();
        }
    }

    private void readCuts(List<Batch> batches, MirrorLoad mirrors, Consumer<Batch> reader) {
        int start = 0;
        for (int end = 0; end < batches.size(); end++) {
            if (batches.get(end).hasCutEnd()) {
                mirrors.beginCut(batches.get(end).getCutEnd());
                if (start == 0 && progress.applied() < progress.durable().getSequence()) {
                    LongStream.rangeClosed(
                                    progress.applied() + 1, progress.durable().getSequence())
                            .mapToObj(spool::read)
                            .forEach(reader);
                    spool.clear();
                }
                batches.subList(start, end + 1).forEach(reader);
                start = end + 1;
            }
        }
    }

    private void read(Batch batch, MirrorLoad mirrors, @Nullable Comparison comparison) {
        Payloads.unpack(batch, payload);
        switch (batch.getContent()) {
            case CONTENT_CHANGES -> {
                mirrors.changes(payload);
                loading.metrics().meter("load.images").mark(batch.getEntries());
            }
            case CONTENT_RANGE -> {
                mirrors.range(batch.getTable(), payload);
                loading.metrics().meter("load.rows").mark(batch.getEntries());
            }
            case CONTENT_DIGESTS -> {
                if (comparison != null) {
                    comparison.digests(payload);
                }
            }
            case CONTENT_NONE -> {}
            case UNRECOGNIZED ->
                throw new UserException(
                        "Cannot load a kind of batch that " + source + " sent.", "Upgrade the collector.");
        }
    }

    private void answer(Proof proof, Comparison comparison) {
        Mirror mirror = catalog.find(proof.getTable());
        if (mirror == null || !proof.getRefusal().isEmpty()) {
            String problem = mirror == null ? "it is no longer captured" : proof.getRefusal();
            proofs.answer(proof, TableVerdict.newBuilder().setProblem(problem).build());
        } else {
            proofs.answer(proof, comparison.with(work, mirror));
            work.session().commit();
        }
    }

    private void requireNext(List<Batch> batches) {
        long expected = progress.durable().getSequence();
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

    private void commit(Supplier<Progress> transaction) {
        Progress next = transaction.get();
        work.session().commit();
        progress = next;
    }

    private Catalog readCatalog() {
        return new Catalog(work, source, loading.models()::needs);
    }
}
