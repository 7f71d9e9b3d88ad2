package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.Step;
import io.millrace.agent.source.UnreadableException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Reads a step's tables into batches: as ranges for a reload, and as digests for {@code verify}. */
final class TableReader {
    /** Rows that one step may read for reloads. Small enough that live changes are never far behind. */
    private static final long RANGE_BYTES = 16 << 20;

    private static final long FIRST_RANGE_BYTES = 3 << 20;

    private final BatchWriter writer;
    private final CaptureMetrics metrics;
    private long rangeBytes = FIRST_RANGE_BYTES;

    TableReader(BatchWriter writer, CaptureMetrics metrics) {
        this.writer = writer;
        this.metrics = metrics;
    }

    /** Reads the next ranges of some tables, up to {@code most} bytes, and returns those that it read. */
    List<TableName> readRanges(Step step, Ledger ledger, Set<TableName> tables, long most, CutEnd.Builder end) {
        end.getReloadsList().forEach(reload -> metrics.rowsExpected().inc(reload.getEstimatedRows()));
        Map<TableName, Step.Wanted> wanted = ledger.wanted();
        long before = writer.entries();
        // A load starts small and grows, so that the warehouse has work at once and never runs out.
        rangeBytes = end.getReloadsCount() > 0 ? FIRST_RANGE_BYTES : Math.min(RANGE_BYTES, rangeBytes + rangeBytes / 2);
        long[] room = {Math.min(rangeBytes, most)};
        List<TableName> read = new ArrayList<>();
        for (TableName name : tables) {
            Step.Wanted table = wanted.get(name);
            if (room[0] > 0 && table != null && table.cursor() != null && step.canRead(name)) {
                RowSink rows = writer.rows(Batch.Content.CONTENT_RANGE, table.id());
                TableShape shape = requireNonNull(step.tables().get(name)).shape();
                RowSink counted = (row, offset, length) -> {
                    if (length > Payloads.MAX_ROW_BYTES) {
                        throw UnreadableException.rowTooLarge(
                                name, CellText.key(shape, new RowReader().reset(row, offset, length)));
                    }
                    room[0] -= length;
                    rows.row(row, offset, length);
                };
                ledger.advance(name, step.readRange(name, table.cursor(), room[0], counted), end);
                read.add(name);
            }
        }
        metrics.rows().mark(writer.entries() - before);
        return read;
    }

    /** Returns false if it ran out of room. */
    boolean readDigests(Step step, TableName name, int id, BooleanSupplier hasRoom) {
        RowDigest digest = new RowDigest(requireNonNull(step.tables().get(name)).shape());
        RowBuffer entry = new RowBuffer();
        RowSink digests = writer.rows(Batch.Content.CONTENT_DIGESTS, id);
        RowSink rows = (row, offset, length) -> {
            UUID identity = digest.identity(row, offset, length);
            entry.clear().uuidCell(identity).longCell(digest.digest(row, offset, length));
            digest.keyCells(row, offset, length, entry);
            digests.row(entry);
        };
        ByteString cursor = Step.START;
        do {
            cursor = step.readRange(name, cursor, RANGE_BYTES, rows);
        } while (cursor != null && hasRoom.getAsBoolean());
        return cursor == null;
    }
}
