package io.millrace.collector.ingest;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.verify.Comparison;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Proof;
import io.millrace.v1.TableVerdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One transaction's work for one source, up to the models: it sends each batch to the mirrors, a comparison or parking. */
final class Load implements Destination.Transaction, AutoCloseable {
    /** @param careful see {@link MirrorLoad} */
    record Tables(Catalog catalog, Parking parking, boolean careful) {}

    private final Loading loading;
    private final Work work;
    private final Catalog catalog;
    private final Parking parking;
    private final Spool spool;
    private final MirrorLoad mirrors;
    private final Proofs proofs;
    private final Comparison comparison;
    private final RowBuffer payload;
    private Progress progress;
    private @Nullable CutEnd cut;

    Load(Loading loading, Work work, Progress progress, Tables tables, Proofs proofs, RowBuffer payload) {
        this.loading = loading;
        this.work = work;
        this.progress = progress;
        this.proofs = proofs;
        this.payload = payload;
        catalog = tables.catalog();
        parking = tables.parking();
        spool = new Spool(work, progress.source());
        mirrors = new MirrorLoad(work, catalog, loading.space(), tables.careful(), parking::holds);
        comparison = new Comparison(loading.space());
    }

    Progress progress() {
        return progress;
    }

    boolean hasCuts() {
        return cut != null;
    }

    @Override
    public void move(Progress from, Progress to) {
        from.replaceWith(work, to);
        progress = to;
    }

    @Override
    public void beginEpoch() {
        parking.giveUpAll();
        TableStops.forgetAll(work, progress.source());
        catalog.beginEpoch();
    }

    @Override
    public void spool(List<Batch> batches) {
        spool.add(batches);
    }

    @Override
    public Batch spooled(long sequence) {
        return spool.read(sequence);
    }

    @Override
    public void clearSpool() {
        spool.clear();
    }

    @Override
    public void beginCut(CutEnd end) {
        boolean first = cut == null;
        cut = end;
        TableStops.record(work, progress.source(), end, catalog);
        mirrors.beginCut(parking.beginCut(end));
        if (first) {
            catalog.departUnannounced(
                    () -> TableStops.problems(work, progress.source()).keySet());
        }
    }

    @Override
    public void apply(Batch batch) {
        Payloads.unpack(batch, payload);
        switch (batch.getContent()) {
            case CONTENT_CHANGES -> {
                mirrors.changes(payload);
                parking.changes(payload);
                loading.metrics().meter("load.images").mark(batch.getEntries());
            }
            case CONTENT_RANGE -> {
                if (parking.holds(batch.getTable())) {
                    parking.range(batch);
                } else {
                    mirrors.range(batch.getTable(), payload);
                }
                loading.metrics().meter("load.rows").mark(batch.getEntries());
            }
            case CONTENT_DIGESTS -> {
                if (isProving()) {
                    comparison.digests(payload);
                }
            }
            case CONTENT_NONE -> {}
            case UNRECOGNIZED ->
                throw new UserException("Cannot load a kind of batch that an agent sent.", "Upgrade the collector.");
        }
    }

    @Override
    public boolean isOnlyCopying() {
        return mirrors.isOnlyCopying();
    }

    /** In place of an agent's cuts: applies the oldest of what waits for a parked table. */
    void replay(int table) {
        move(progress, progress);
        parking.replay(table, loading.loadBytes(), batch -> {
            if (batch.hasCutEnd()) {
                mirrors.beginCut(batch.getCutEnd());
            } else {
                apply(batch);
            }
        });
    }

    MirrorLoad.Outcome finish() {
        MirrorLoad.Outcome outcome = mirrors.finish();
        parking.finish(mirrors::timeOf);
        return outcome;
    }

    /** After the commit, and before the next: answers the request that the last cut was made for, if it is still awaited. */
    void answer() {
        if (cut != null && isProving()) {
            proofs.answer(cut.getProof(), verdict(cut.getProof()));
            work.session().rollback();
        }
    }

    @Override
    public void close() {
        try (comparison) {
            mirrors.close();
        }
    }

    private boolean isProving() {
        return cut != null && cut.hasProof() && proofs.isAwaited(cut.getProof());
    }

    private TableVerdict verdict(Proof proof) {
        Mirror mirror = catalog.find(proof.getTable());
        if (mirror == null) {
            return Proofs.problem("it is no longer captured");
        }
        String problem = TableStops.problems(work, progress.source())
                .getOrDefault(mirror.shape().name().toString(), proof.getRefusal());
        if (!proof.getReloadCause().isEmpty() || !problem.isEmpty()) {
            return Proofs.problem(proof.getReloadCause().isEmpty() ? problem : proof.getRefusal());
        }
        try {
            return comparison.with(work, mirror, loading.models().graph().needs(mirror.table()));
        } catch (DatabaseException e) {
            if (!work.session().isRefusal(e)) {
                throw e;
            }
            return Proofs.problem(
                    "Cannot read its mirror: " + e.getMessage() + ".\nRun millrace resync " + mirror.table() + ".");
        }
    }
}
