package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Proof;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes one capture step at a time: source to buffer, exactly once. */
final class Cutter {
    /** Changes that one step may consume. It costs disk, not memory. */
    private static final long CHANGE_BYTES = 256 << 20;

    private static final int RANGE_TABLES = 32;

    /** Reloads wait while this much is unacknowledged: their rows are safe where they are, and live changes would queue behind them. */
    private static final long RELOAD_AHEAD_BYTES = 96 << 20;

    /**
     * What a step found.
     *
     * @param closed whether everything committed before {@code sourceTime} is now in the buffer
     * @param complete whether the buffer has had all of every table, but for those that it says have stopped
     * @param unrecorded tables whose triggers need installing
     * @param hasMore whether a reload could go on at once
     * @param answered whether the cut answers the request
     * @param lapse see {@link Step#lapse}
     */
    record Outcome(
            boolean closed,
            boolean complete,
            long sourceTime,
            List<TableName> unrecorded,
            boolean hasMore,
            boolean answered,
            Optional<UserException> lapse) {}

    private final Source source;
    private final CutBuffer buffer;
    private final Stops stops;
    private final CaptureMetrics metrics;
    private final BatchWriter writer;
    private final TableReader reader;
    private final SecureRandom random = new SecureRandom();

    Cutter(Source source, CutBuffer buffer, Stops stops, CaptureMetrics metrics) {
        this.source = source;
        this.buffer = buffer;
        this.stops = stops;
        this.metrics = metrics;
        this.writer = new BatchWriter(buffer);
        this.reader = new TableReader(writer, metrics);
    }

    /**
     * After a failure, {@link Recovery} must come first.
     *
     * @param evenIfIdle whether to send an empty cut too, which tells the warehouse the time
     */
    Outcome step(List<TableName> captured, long maxBuffer, @Nullable Proof request, boolean evenIfIdle) {
        // However little room there is, a step is worth taking only for a batch or more.
        long room = Math.max(Payloads.TARGET_BYTES, buffer.room(maxBuffer));
        Checkpoint start = requireNonNull(buffer.last());
        Ledger ledger = new Ledger(start);
        Optional<TableName> requested = Optional.ofNullable(request)
                .flatMap(proof -> ledger.name(proof.getTable()))
                .filter(captured::contains);
        if (request != null && !request.getReloadCause().isEmpty()) {
            requested.ifPresent(name -> ledger.reload(name, request.getReloadCause()));
        }
        Set<TableName> waiting = stops.waiting();
        Set<TableName> toReload = captured.stream()
                .filter(name ->
                        buffer.bytes() < RELOAD_AHEAD_BYTES && !ledger.isLoaded(name) && !waiting.contains(name))
                .limit(RANGE_TABLES)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Set<TableName> toRead = new HashSet<>(toReload);
        requested.filter(name -> !waiting.contains(name)).ifPresent(toRead::add);
        try (Step step = source.open(captured, toRead)) {
            ledger.observe(step);
            writer.begin(start.getPosition(), random.nextLong());
            boolean closed = readChanges(step, ledger, room);
            CutEnd.Builder end = CutEnd.newBuilder();
            List<TableName> read = List.of();
            if (closed) {
                ledger.announce(step, end);
                read = reader.readRanges(step, ledger, toReload, room, end);
                if (request != null) {
                    answer(step, ledger, request, waiting, maxBuffer).ifPresent(end::setProof);
                }
                for (TableName name : captured) {
                    if (read.contains(name) || (ledger.isLoaded(name) && !waiting.contains(name))) {
                        stops.clear(name);
                    }
                }
                ledger.tellStops(stops::problem, end);
            }
            store(step, start, ledger, closed ? end.build() : null, evenIfIdle);
            List<TableName> unrecorded = captured.stream()
                    .filter(name -> step.tables().containsKey(name)
                            && !step.tables().get(name).recording())
                    .toList();
            return new Outcome(
                    closed,
                    ledger.isLoadedExcept(waiting),
                    step.time(),
                    unrecorded,
                    !read.isEmpty(),
                    end.hasProof(),
                    step.lapse());
        }
    }

    private boolean readChanges(Step step, Ledger ledger, long room) {
        long[] changes = {0};
        long most = Math.min(CHANGE_BYTES, room);
        boolean closed = step.readChanges(ledger.wanted(), most, new ChangeSink() {
            private long lastOrdinal = Long.MIN_VALUE;

            @Override
            public void change(
                    Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
                if (length > Payloads.MAX_ROW_BYTES) {
                    lost(table, "a row was too large to capture");
                    return;
                }
                writer.change(op, table, transaction, ordinal, time, row, offset, length);
                // The two images of an update share an ordinal.
                changes[0] += ordinal == lastOrdinal ? 0 : 1;
                lastOrdinal = ordinal;
            }

            @Override
            public void incomplete(long transaction) {
                writer.change(Op.INSERT, Changes.NO_TABLE, transaction, 0, Changes.NEVER, new byte[0], 0, 0);
            }

            @Override
            public void lost(int table, String cause) {
                ledger.lost(table, cause);
            }
        });
        metrics.changes().mark(changes[0]);
        return closed;
    }

    /** Empty if the table is locked, so that the answer must wait for a later step. */
    private Optional<Proof> answer(Step step, Ledger ledger, Proof request, Set<TableName> waiting, long maxBuffer) {
        TableName name = ledger.name(request.getTable()).orElse(null);
        String refusal = "";
        if (name == null) {
            refusal = "it is no longer captured";
        } else if (!request.getReloadCause().isEmpty()) {
            return Optional.of(request);
        } else if (waiting.contains(name)) {
            refusal = stops.problem(name);
        } else if (!ledger.isLoaded(name)) {
            refusal = "it is being loaded; verify it when the load has ended";
        } else if (step.canRead(name)) {
            refusal = reader.readDigests(step, name, request.getTable(), () -> buffer.room(maxBuffer) > 0)
                    ? ""
                    : "its digests do not fit in the agent's buffer; raise max_buffer, or make room on its disk";
        } else {
            return Optional.empty();
        }
        return Optional.of(request.toBuilder().setRefusal(refusal).build());
    }

    /** The buffer has a step before the source forgets it, and lets it go only after that. */
    private void store(Step step, Checkpoint start, Ledger ledger, @Nullable CutEnd end, boolean evenIfIdle) {
        boolean newsworthy =
                writer.entries() > 0 || start.getCutOpen() || (end != null && !end.equals(CutEnd.getDefaultInstance()));
        writer.finish(
                end != null && (newsworthy || evenIfIdle)
                        ? end.toBuilder().setSourceTime(step.time()).build()
                        : null);
        Checkpoint.Builder next =
                ledger.toCheckpoint().setPosition(writer.position()).setCutOpen(end == null);
        if (step.consumed() || newsworthy || !next.getTablesList().equals(start.getTablesList())) {
            buffer.seal(next.setMark(ByteString.copyFrom(step.mark())).build());
            step.commit();
            buffer.release();
        } else if (!next.build().equals(start)) {
            buffer.seal(next.build());
            buffer.release();
        }
    }
}
