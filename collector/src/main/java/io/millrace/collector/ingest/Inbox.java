package io.millrace.collector.ingest;

import static java.util.stream.Collectors.joining;

import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The batches of one stream that have arrived and are not yet durable, bounded in bytes. */
final class Inbox {
    /** An open cut that has stopped growing for this long is spooled: its agent may be waiting for room. */
    private static final Duration STALL = Duration.ofMillis(500);

    private final long loadBytes;
    private final Deque<Batch> batches = new ArrayDeque<>();
    private long bytes;
    private long arrivedNanos;
    private boolean closed;

    /** A load takes cuts until it has about {@code loadBytes} of payload, as sent. Twice that may be waiting. */
    Inbox(long loadBytes) {
        this.loadBytes = loadBytes;
    }

    /** Waits for room. */
    synchronized void put(Batch batch) throws InterruptedException {
        while (bytes >= 2 * loadBytes && !closed) {
            wait();
        }
        batches.add(batch);
        bytes += batch.getSerializedSize();
        arrivedNanos = System.nanoTime();
        if (batch.hasCutEnd() || bytes >= loadBytes) {
            notifyAll();
        }
    }

    /**
     * Removes what should be made durable next: closed cuts that can be loaded together, or else part of an open cut.
     * Empty if there is nothing to do within {@code patience}.
     */
    synchronized List<Batch> take(Duration patience) throws InterruptedException {
        return take(patience, false);
    }

    /** The same, but only closed cuts that can join a load which is under way. */
    synchronized List<Batch> takeMore(Duration patience) throws InterruptedException {
        return take(patience, true);
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops, or does without.
    private List<Batch> take(Duration patience, boolean joining) throws InterruptedException {
        if (batches.stream().noneMatch(Batch::hasCutEnd) && ready(joining) == 0 && !closed) {
            wait(patience.toMillis());
        }
        List<Batch> taken = new ArrayList<>();
        for (int count = closed ? 0 : ready(joining); count > 0; count--) {
            Batch batch = batches.remove();
            bytes -= batch.getSerializedSize();
            taken.add(batch);
        }
        notifyAll();
        return taken;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    private int ready(boolean joining) {
        int whole = 0;
        int seen = 0;
        long size = 0;
        for (Batch batch : batches) {
            seen++;
            size += batch.getSerializedSize();
            if (batch.hasCutEnd()) {
                CutEnd end = batch.getCutEnd();
                boolean mustBeFirst = end.getReloadsCount() > 0 || end.getDeparturesCount() > 0;
                if (joining ? (mustBeFirst || end.hasProof()) : (mustBeFirst && whole > 0)) {
                    break;
                }
                whole = seen;
                if (size >= loadBytes || end.getReloadedCount() > 0 || end.hasProof()) {
                    break;
                }
            }
        }
        boolean overdue = bytes >= loadBytes || System.nanoTime() - arrivedNanos > STALL.toNanos();
        return whole == 0 && overdue && !joining ? batches.size() : whole;
    }
}
