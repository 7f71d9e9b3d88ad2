package io.millrace.agent.capture;

import io.millrace.agent.buffer.CutBuffer;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.batch.Rows;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Position;
import org.jspecify.annotations.Nullable;

/** Packs one step after another into batches, and appends them to the buffer. */
final class BatchWriter {
    private static final int ROOM = Payloads.TARGET_BYTES + (Payloads.TARGET_BYTES >> 2);

    private final CutBuffer buffer;
    private final RowBuffer entries = new RowBuffer(ROOM);
    private final RowBuffer packed = new RowBuffer(ROOM);
    private Position position = Position.getDefaultInstance();
    private long token;
    private Batch.Content content = Batch.Content.CONTENT_NONE;
    private int table;
    private int count;
    private long written;

    BatchWriter(CutBuffer buffer) {
        this.buffer = buffer;
    }

    void begin(Position after, long stepToken) {
        position = after;
        token = stepToken;
        count = 0;
        written = 0;
        entries.release();
    }

    /** The position of the last batch appended. */
    Position position() {
        return position;
    }

    /** How many entries the step has been given. */
    long entries() {
        return written + count;
    }

    void change(Op op, int id, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
        makeRoom(Batch.Content.CONTENT_CHANGES, 0);
        Changes.write(entries, op, id, transaction, ordinal, time, row, offset, length);
    }

    RowSink rows(Batch.Content rowContent, int id) {
        return (row, offset, length) -> {
            makeRoom(rowContent, id);
            Rows.write(entries, row, offset, length);
        };
    }

    /** Ends the step, and with {@code end} the cut. */
    void finish(@Nullable CutEnd end) {
        if (count > 0 || end != null) {
            flush(end);
        }
    }

    private void makeRoom(Batch.Content nextContent, int nextTable) {
        if (count > 0 && (content != nextContent || table != nextTable || entries.size() >= Payloads.TARGET_BYTES)) {
            flush(null);
        }
        content = nextContent;
        table = nextTable;
        count++;
    }

    private void flush(@Nullable CutEnd end) {
        position = position.toBuilder()
                .setSequence(position.getSequence() + 1)
                .setToken(token)
                .build();
        Batch.Builder batch = Batch.newBuilder().setPosition(position);
        if (count > 0) {
            Payloads.pack(
                    entries, packed, batch.setContent(content).setTable(table).setEntries(count));
        }
        if (end != null) {
            batch.setCutEnd(end);
        }
        entries.release();
        buffer.append(batch.build());
        packed.release();
        written += count;
        count = 0;
    }
}
