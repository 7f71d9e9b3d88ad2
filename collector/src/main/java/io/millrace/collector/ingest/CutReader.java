package io.millrace.collector.ingest;

import com.codahale.metrics.MetricRegistry;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.verify.Comparison;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Feeds the batches of some closed cuts, spooled ones first, to the mirrors and to any comparison. */
final class CutReader {
    private final Spool spool;
    private final MetricRegistry metrics;
    private final RowBuffer payload = new RowBuffer(2 * Payloads.TARGET_BYTES);

    CutReader(Spool spool, MetricRegistry metrics) {
        this.spool = spool;
        this.metrics = metrics;
    }

    /** {@code before} is where the warehouse was until these batches. Digests go to {@code comparison}, if there is one. */
    void read(Progress before, List<Batch> batches, MirrorLoad mirrors, @Nullable Comparison comparison) {
        Consumer<Batch> reader = batch -> read(batch, mirrors, comparison);
        int start = 0;
        for (int end = 0; end < batches.size(); end++) {
            if (batches.get(end).hasCutEnd()) {
                mirrors.beginCut(batches.get(end).getCutEnd());
                if (start == 0 && before.applied() < before.durable().getSequence()) {
                    LongStream.rangeClosed(
                                    before.applied() + 1, before.durable().getSequence())
                            .mapToObj(spool::read)
                            .forEach(reader);
                    spool.clear();
                }
                batches.subList(start, end + 1).forEach(reader);
                start = end + 1;
            }
        }
        payload.release();
    }

    private void read(Batch batch, MirrorLoad mirrors, @Nullable Comparison comparison) {
        Payloads.unpack(batch, payload);
        switch (batch.getContent()) {
            case CONTENT_CHANGES -> {
                mirrors.changes(payload);
                metrics.meter("load.images").mark(batch.getEntries());
            }
            case CONTENT_RANGE -> {
                mirrors.range(batch.getTable(), payload);
                metrics.meter("load.rows").mark(batch.getEntries());
            }
            case CONTENT_DIGESTS -> {
                if (comparison != null) {
                    comparison.digests(payload);
                }
            }
            case CONTENT_NONE -> {}
            case UNRECOGNIZED ->
                throw new UserException("Cannot load a kind of batch that an agent sent.", "Upgrade the collector.");
        }
    }
}
