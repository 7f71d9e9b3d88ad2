package io.millrace.collector.ingest;

import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import java.util.List;
import java.util.function.Consumer;

/** Where a {@link Loader} puts one source's batches. */
public interface Destination {
    /** What one transaction can do. */
    interface Transaction {
        /**
         * Stores a position, and keeps any other loader of the source out until the end.
         *
         * @throws UserException if the source is no longer at {@code from}
         */
        void move(Progress from, Progress to);

        /** From here on, tables are numbered afresh. */
        void beginEpoch();

        /** Holds the first batches of a cut that is still open. */
        void spool(List<Batch> batches);

        Batch spooled(long sequence);

        void clearSpool();

        /** Comes before the cut's content. Only a transaction's first may announce reloads, and only its last end one. */
        void beginCut(CutEnd end);

        void apply(Batch batch);

        /** Whether it has done nothing but copy new rows of tables that have more to come. */
        boolean isOnlyCopying();
    }

    /** Where the source was when this was opened. */
    Progress progress();

    /**
     * Runs a transaction, perhaps more than once, and commits it. If this throws, the outcome is unknown.
     *
     * @return where it leaves the source
     */
    Progress commit(Consumer<Transaction> body);
}
