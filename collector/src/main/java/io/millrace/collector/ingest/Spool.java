package io.millrace.collector.ingest;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.batch.Sealed;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.Kind;
import io.millrace.v1.Batch;
import java.util.List;

/** Holds the first batches of a cut that is still open, in the warehouse, so that a cut may be larger than any buffer. */
final class Spool {
    private static final List<StoredColumn> COLUMNS = List.of(
            new StoredColumn("source", Kind.TEXT),
            new StoredColumn("batch", Kind.INT64),
            new StoredColumn("content", Kind.BYTES));

    private final Work work;
    private final String source;

    Spool(Work work, String source) {
        this.work = work;
        this.source = source;
    }

    void add(List<Batch> batches) {
        RowSink rows = work.session().bulk(Bookkeeping.SPOOL, COLUMNS);
        RowBuffer row = new RowBuffer();
        for (Batch batch : batches) {
            rows.row(row.clear()
                    .textCell(source)
                    .longCell(batch.getPosition().getSequence())
                    .cell(Sealed.seal(batch)));
        }
    }

    Batch read(long sequence) {
        String select = "SELECT content FROM " + work.name(Bookkeeping.SPOOL) + " WHERE source = ? AND batch = ?";
        return Sealed.open(
                work.session()
                        .query(select, row -> row.getBytes(1), source, sequence)
                        .get(0),
                Batch.parser());
    }

    void clear() {
        work.session().update("DELETE FROM " + work.name(Bookkeeping.SPOOL) + " WHERE source = ?", source);
    }
}
