package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.Batch;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Position;
import io.millrace.v1.Proof;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes one capture step at a time: source to buffer, exactly once. */
final class Cutter {
    /** Changes that one step may consume. It costs disk, not memory. */
    private static final long CHANGE_BYTES = 256 << 20;

    /** Rows that one step may read for reloads. Small enough that live changes are never far behind. */
    private static final long RANGE_BYTES = 16 << 20;

    private static final long FIRST_RANGE_BYTES = 3 << 20;
    private static final int RANGE_TABLES = 32;

    /** Reloads wait while this much is unacknowledged: their rows are safe where they are, and live changes would queue behind them. */
    private static final long RELOAD_AHEAD_BYTES = 96 << 20;

    private static final Logger LOG = System.getLogger(Cutter.class.getName());

    /**
     * What a step found.
     *
     * @param closed whether everything committed before {@code sourceTime} is now in the buffer
     * @param unrecorded tables whose triggers need installing
     * @param hasMore whether a reload could go on at once
     */
    record Outcome(boolean closed, long sourceTime, List<TableName> unrecorded, boolean hasMore) {}

    private final Source source;
    private final CutBuffer buffer;
    private final long maxBuffer;
    private final CaptureMetrics metrics;
    private final BatchWriter writer;
    private final SecureRandom random = new SecureRandom();
    private long rangeBytes = FIRST_RANGE_BYTES;

    Cutter(Source source, CutBuffer buffer, long maxBuffer, CaptureMetrics metrics) {
        this.source = source;
        this.buffer = buffer;
        this.maxBuffer = maxBuffer;
        this.metrics = metrics;
        this.writer = new BatchWriter(buffer);
    }

    /** Brings buffer and source into agreement, after a start or a failure. */
    void recover() {
        Checkpoint last = buffer.last();
        if (last == null) {
            restart("the agent's buffer was new or lost");
            return;
        }
        for (Checkpoint checkpoint : Arrays.asList(last, buffer.previous())) {
            if (checkpoint != null && source.resume(checkpoint.getMark().toByteArray())) {
                buffer.rewind(checkpoint);
                return;
            }
        }
        restart("the source or the agent's buffer was restored, or capture was reinstalled");
    }

    /** Begins a new epoch, in which every table is reloaded. */
    void restart(String cause) {
        if (buffer.last() != null) {
            LOG.log(Level.WARNING, "reloading every table: " + cause);
        }
        buffer.restart(Checkpoint.newBuilder()
                .setPosition(Position.newBuilder().setEpoch(random.nextLong() | 1))
                .setMark(ByteString.copyFrom(source.restart()))
                .setEpochCause(cause)
                .build());
    }

    /** After a failure, {@link #recover} must come first. A proof is answered only if the cut closes. With {@code evenIfIdle} an empty cut is sent too, which tells the warehouse the time. */
    Outcome step(List<TableName> captured, @Nullable Proof proof, boolean evenIfIdle) {
        Checkpoint start = requireNonNull(buffer.last());
        Ledger ledger = new Ledger(start);
        Set<TableName> toReload = new LinkedHashSet<>();
        if (buffer.bytes() < Math.min(RELOAD_AHEAD_BYTES, maxBuffer)) {
            captured.stream()
                    .filter(name -> !ledger.isLoaded(name))
                    .limit(RANGE_TABLES)
                    .forEach(toReload::add);
        }
        Set<TableName> toRead = new HashSet<>(toReload);
        if (proof != null) {
            ledger.name(proof.getTable()).filter(captured::contains).ifPresent(toRead::add);
        }
        try (Step step = source.open(captured, toRead)) {
            ledger.observe(step.tables(), step.checksImages());
            writer.begin(start.getPosition(), random.nextLong());
            boolean closed = readChanges(step, ledger);
            CutEnd.Builder end = CutEnd.newBuilder();
            boolean reloading = false;
            if (closed) {
                ledger.announce(step.tables(), end);
                reloading = readRanges(step, ledger, toReload, end);
                if (proof != null) {
                    end.setProof(prove(step, ledger, proof));
                }
            }
            boolean newsworthy =
                    writer.entries() > 0 || start.getCutOpen() || !end.build().equals(CutEnd.getDefaultInstance());
            writer.finish(
                    closed && (newsworthy || evenIfIdle)
                            ? end.setSourceTime(step.time()).build()
                            : null);
            Checkpoint.Builder next =
                    ledger.toCheckpoint().setPosition(writer.position()).setCutOpen(!closed);
            if (step.consumed() || newsworthy || !next.getTablesList().equals(start.getTablesList())) {
                buffer.seal(next.setMark(ByteString.copyFrom(step.mark())).build());
                step.commit();
                buffer.release();
            } else if (!next.build().equals(start)) {
                buffer.seal(next.build());
                buffer.release();
            }
            List<TableName> unrecorded = captured.stream()
                    .filter(name -> step.tables().containsKey(name)
                            && !step.tables().get(name).recording())
                    .toList();
            return new Outcome(closed, step.time(), unrecorded, reloading);
        }
    }

    private boolean readChanges(Step step, Ledger ledger) {
        long room = Math.max(Payloads.TARGET_BYTES, Math.min(CHANGE_BYTES, maxBuffer - buffer.bytes()));
        long[] changes = {0};
        boolean closed = step.readChanges(ledger.wanted(step.tables()), room, new ChangeSink() {
            private long lastOrdinal = Long.MIN_VALUE;

            @Override
            public void change(
                    Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
                writer.change(op, table, transaction, ordinal, time, row, offset, length);
                // The two images of an update share an ordinal.
                changes[0] += ordinal == lastOrdinal ? 0 : 1;
                lastOrdinal = ordinal;
            }

            @Override
            public void lost(int table, String cause) {
                ledger.lost(table, cause);
            }
        });
        metrics.changes().mark(changes[0]);
        return closed;
    }

    /** Returns whether any range was read. */
    private boolean readRanges(Step step, Ledger ledger, Set<TableName> toReload, CutEnd.Builder end) {
        end.getReloadsList().forEach(reload -> metrics.rowsExpected().inc(reload.getEstimatedRows()));
        Map<TableName, Step.Wanted> wanted = ledger.wanted(step.tables());
        long before = writer.entries();
        // A load starts small and grows, so that the warehouse has work at once and never runs out.
        rangeBytes = end.getReloadsCount() > 0 ? FIRST_RANGE_BYTES : Math.min(RANGE_BYTES, rangeBytes + rangeBytes / 2);
        long[] room = {Math.min(rangeBytes, maxBuffer)};
        boolean read = false;
        for (TableName name : toReload) {
            Step.Wanted table = wanted.get(name);
            if (room[0] > 0 && table != null && table.cursor() != null) {
                RowSink rows = writer.rows(Batch.Content.CONTENT_RANGE, table.id());
                RowSink counted = (row, offset, length) -> {
                    room[0] -= length;
                    rows.row(row, offset, length);
                };
                ledger.advance(name, step.readRange(name, table.cursor(), room[0], counted), end);
                read = true;
            }
        }
        metrics.rows().mark(writer.entries() - before);
        return read;
    }

    private Proof prove(Step step, Ledger ledger, Proof request) {
        TableName name = ledger.name(request.getTable()).orElse(null);
        Step.Table table = name == null ? null : step.tables().get(name);
        if (name == null || table == null) {
            return request.toBuilder().setRefusal("it is no longer captured").build();
        }
        if (!ledger.isLoaded(name)) {
            return request.toBuilder()
                    .setRefusal("it is being loaded; verify it when the load has ended")
                    .build();
        }
        RowDigest digest = new RowDigest(table.shape());
        RowBuffer entry = new RowBuffer();
        RowSink digests = writer.rows(Batch.Content.CONTENT_DIGESTS, request.getTable());
        RowSink rows = (row, offset, length) -> {
            UUID identity = digest.identity(row, offset, length);
            entry.clear().uuidCell(identity).longCell(digest.digest(row, offset, length));
            digest.keyCells(row, offset, length, entry);
            digests.row(entry);
        };
        ByteString cursor = Step.START;
        while (cursor != null) {
            cursor = step.readRange(name, cursor, RANGE_BYTES, rows);
        }
        return request;
    }
}
