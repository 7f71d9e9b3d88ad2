package io.millrace.collector.ingest;

import io.millrace.v1.Batch;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.Heartbeat;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How far one connected source is behind. Its clock is never compared with the collector's. Thread-safe. */
final class Lag {
    private Heartbeat beat = Heartbeat.getDefaultInstance();
    private long beatNanos;
    private long receivedTime;
    private long receivedSequence;
    private @Nullable Progress progress;

    synchronized void heard(Heartbeat heartbeat) {
        beat = heartbeat;
        beatNanos = System.nanoTime();
    }

    synchronized void received(Batch batch) {
        receivedSequence = batch.getPosition().getSequence();
        if (batch.hasCutEnd()) {
            receivedTime = batch.getCutEnd().getSourceTime();
            // A cut is newer news of capture than the last heartbeat.
            beat = beat.toBuilder().clearProblem().build();
        }
    }

    synchronized void stored(Progress next) {
        progress = next;
    }

    /** Whether the warehouse has all that the agent last said it had. */
    synchronized boolean isCaughtUp() {
        return progress != null
                && beat.getEpoch() != 0
                && (beat.getSequence() == 0
                        || beat.getEpoch() == progress.durable().getEpoch())
                && beat.getSequence() <= progress.applied();
    }

    /** The source time that the warehouse is current as of. */
    synchronized long currentAsOf() {
        return Math.max(progress == null ? 0 : progress.sourceTime(), isCaughtUp() ? beat.getSourceTime() : 0);
    }

    synchronized String problem() {
        return beat.getProblem();
    }

    synchronized void describe(CollectorStatus.Source.Builder status) {
        long applied = currentAsOf();
        status.setBufferBytes(beat.getBufferBytes());
        if (beat.getEpoch() == 0 || applied == 0) {
            return;
        }
        long received = Math.max(
                applied,
                beat.getSequence() <= receivedSequence ? Math.max(receivedTime, beat.getSourceTime()) : receivedTime);
        long captured = Math.max(received, beat.getSourceTime());
        long sinceBeat = beat.getAgeMillis() + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beatNanos);
        long inSource = Math.max(0, sinceBeat - (captured - beat.getSourceTime()) / 1000);
        status.setCurrentAsOf(applied)
                .setSourceLagMillis(inSource)
                .setBufferLagMillis((captured - received) / 1000)
                .setWarehouseLagMillis((received - applied) / 1000)
                .setLagMillis(inSource + status.getBufferLagMillis() + status.getWarehouseLagMillis());
    }
}
