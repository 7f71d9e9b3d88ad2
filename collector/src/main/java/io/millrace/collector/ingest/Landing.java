package io.millrace.collector.ingest;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.mirror.TableFailure;
import io.millrace.collector.model.Models;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.row.RowBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One source's way into the warehouse. If a transaction is refused it is run again with care, which finds the table at
 * fault, and then with that table {@link Parking parked}. Unusable after a failure.
 */
final class Landing implements Destination, AutoCloseable {
    /** How soon a parked table is tried again. However costly a try is, it takes no more than a tenth of the time. */
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** What is known of the source's tables, as last committed. */
    private record Known(Catalog catalog, Parking parking, long generation) {}

    private final Loading loading;
    private final String source;
    private final Proofs proofs;
    private final Work work;
    private final Audit audit;
    private final RowBuffer payload = new RowBuffer(2 * Payloads.TARGET_BYTES);
    private @Nullable Known known;
    private Progress progress;
    private long retryNanos = System.nanoTime();

    Landing(Loading loading, String source, Proofs proofs) {
        this.loading = loading;
        this.source = source;
        this.proofs = proofs;
        work = new Work(loading.warehouse().open(), loading.warehouse().dialect());
        audit = new Audit(work, source);
        try {
            loading.models().prepare(work);
            progress = Progress.read(work, source);
            Pauses.requireNone(work, source);
            known(false);
            work.session().commit();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public Progress progress() {
        return progress;
    }

    @Override
    public Progress commit(Consumer<Transaction> body) {
        Map<Integer, TableFailure> failures = new LinkedHashMap<>();
        for (boolean careful = false; ; careful = true) {
            try {
                attempt(careful, failures.values(), body::accept);
                return progress;
            } catch (TableFailure e) {
                if (careful && failures.put(e.table(), e) != null) {
                    throw e.reason();
                }
            } catch (DatabaseException e) {
                if (careful || !work.session().isRefusal(e)) {
                    throw e;
                }
            }
        }
    }

    /** If it is time, gives each parked table a load of what waits for it. Returns whether more could go in at once. */
    boolean catchUp() {
        long startNanos = System.nanoTime();
        if (known == null || known.parking().tables().isEmpty() || startNanos - retryNanos < 0) {
            return false;
        }
        boolean more = false;
        for (int table : known.parking().tables()) {
            try {
                attempt(true, List.of(), load -> load.replay(table));
                more |= known(false).parking().tables().contains(table);
            } catch (TableFailure e) {
                TableStops.reword(work, source, e);
                known(true);
                work.session().commit();
            }
        }
        retryNanos = System.nanoTime() + (more ? 0 : Math.max(RETRY.toNanos(), 10 * (System.nanoTime() - startNanos)));
        return more;
    }

    @Override
    public void close() {
        work.session().close();
    }

    private void attempt(boolean careful, Collection<TableFailure> failures, Consumer<Load> body) {
        long startNanos = System.nanoTime();
        try (Attempt attempt = new Attempt(careful, failures, body)) {
            loading.models().commit(work, attempt);
            Load load = requireNonNull(attempt.load);
            progress = load.progress();
            if (load.hasCuts()) {
                loading.metrics().timer("loads").update(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            }
            load.answer();
        } finally {
            payload.release();
        }
    }

    private Known known(boolean stale) {
        long generation = loading.models().generation();
        if (known == null || stale || known.generation() != generation) {
            Catalog catalog = new Catalog(work, source, loading.models().graph()::needs);
            known = new Known(catalog, new Parking(work, source, catalog), generation);
        }
        return known;
    }

    /** The models may have it begun several times. */
    private final class Attempt implements Models.Transaction, AutoCloseable {
        private final long startedAt = Micros.now();
        private final boolean careful;
        private final Collection<TableFailure> failures;
        private final Consumer<Load> body;
        private @Nullable Load load;

        Attempt(boolean careful, Collection<TableFailure> failures, Consumer<Load> body) {
            this.careful = careful;
            this.failures = failures;
            this.body = body;
        }

        @Override
        public MirrorLoad.Outcome begin(boolean again) {
            close();
            if (careful) {
                work.session().checkAtOnce();
            }
            Known tables = known(again || careful);
            failures.forEach(tables.parking()::stop);
            load = new Load(
                    loading,
                    work,
                    progress,
                    new Load.Tables(tables.catalog(), tables.parking(), careful),
                    proofs,
                    payload);
            body.accept(load);
            return load.finish();
        }

        @Override
        public void finish(Map<Table, Counts> counts) {
            audit.record(startedAt, progress.applied() + 1, requireNonNull(load).progress(), counts);
        }

        @Override
        public void close() {
            if (load != null) {
                load.close();
            }
        }
    }
}
