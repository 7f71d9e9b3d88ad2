package io.millrace.collector.ingest;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.batch.Sealed;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One table's rows of {@code millrace.parked}: for each cut that concerned it, the cut's end and then its content. */
final class ParkedTable {
    private static final int PAGE = 16;
    private static final String OF_ONE = " WHERE source = ? AND stream_id = ?";

    /** @param opens whether it is the first that a load parked */
    private record Entry(long number, boolean opens, Batch batch) {}

    private final Work work;
    private final String source;
    private final int id;
    private final String name;
    private final LongSet transactions = new LongOpenHashSet();
    private final RowBuffer entries = new RowBuffer();
    private @Nullable CutEnd unwritten;
    private long lastNumber;
    private boolean opening = true;

    ParkedTable(Work work, String source, int id, String name) {
        this.work = work;
        this.source = source;
        this.id = id;
        this.name = name;
        lastNumber = work.session()
                .query("SELECT max(number) FROM " + table() + OF_ONE, row -> row.getLong(1), source, id)
                .get(0);
    }

    int id() {
        return id;
    }

    String name() {
        return name;
    }

    /** A cut that has nothing for the table leaves no trace. */
    void beginCut(CutEnd own) {
        unwritten = own.toBuilder().clearProof().build();
        if (Inbox.mustBeFirst(own) || own.getReloadedCount() > 0) {
            writeCut();
        }
    }

    void changes(RowBuffer payload) {
        for (Changes changes = new Changes(payload); changes.next(); ) {
            if (changes.table() == id) {
                changes.copyTo(entries);
                transactions.add(changes.transaction());
            }
        }
        writeEntries();
    }

    void add(Batch content) {
        writeCut();
        write(content);
    }

    void finish(LongUnaryOperator times) {
        transactions.forEach(transaction -> {
            Changes.write(
                    entries,
                    Op.INSERT,
                    Changes.NO_TABLE,
                    transaction,
                    0,
                    times.applyAsLong(transaction),
                    entries.array(),
                    0,
                    0);
            if (entries.size() >= Payloads.TARGET_BYTES) {
                writeEntries();
            }
        });
        writeEntries();
        transactions.clear();
        unwritten = null;
        opening = true;
    }

    /** Hands over and deletes the oldest loads, as many as can share one. Returns whether those were all. */
    boolean replay(long bytes, Consumer<Batch> load) {
        long through = 0;
        long size = 0;
        boolean ended = false;
        for (List<Entry> page = after(0); !page.isEmpty(); page = after(through)) {
            for (Entry entry : page) {
                CutEnd end = entry.batch().getCutEnd();
                if (entry.opens() && through > 0 && (ended || size >= bytes || Inbox.mustBeFirst(end))) {
                    work.session().update("DELETE FROM " + table() + OF_ONE + " AND number <= ?", source, id, through);
                    return false;
                }
                load.accept(entry.batch());
                ended |= end.getReloadedCount() > 0;
                size += Inbox.size(entry.batch());
                through = entry.number();
            }
        }
        clear();
        return true;
    }

    void clear() {
        work.session().update("DELETE FROM " + table() + OF_ONE, source, id);
    }

    private List<Entry> after(long number) {
        return work.session()
                .query(
                        "SELECT number, opens, content FROM " + table() + OF_ONE
                                + " AND number > ? ORDER BY number LIMIT " + PAGE,
                        row -> new Entry(
                                row.getLong(1), row.getBoolean(2), Sealed.open(row.getBytes(3), Batch.parser())),
                        source,
                        id,
                        number);
    }

    private void writeCut() {
        if (unwritten != null) {
            write(Batch.newBuilder().setCutEnd(unwritten).build());
            unwritten = null;
        }
    }

    private void writeEntries() {
        if (entries.size() > 0) {
            Batch.Builder batch = Batch.newBuilder().setContent(Batch.Content.CONTENT_CHANGES);
            Payloads.pack(entries, new RowBuffer(), batch);
            add(batch.build());
            entries.release();
        }
    }

    private void write(Batch batch) {
        Bookkeeping.insert(work, Bookkeeping.PARKED, source, id, ++lastNumber, opening, Sealed.seal(batch));
        opening = false;
    }

    private String table() {
        return work.name(Bookkeeping.PARKED);
    }
}
