package io.millrace.collector.ingest;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ticker;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The batches of one stream that have arrived and are not yet durable, bounded in bytes. */
public final class Inbox {
    /** An open cut that has stopped growing for this long is spooled: its agent may be waiting for room. */
    private static final Duration STALL = Duration.ofMillis(500);

    /** What a batch takes in memory, however little it holds. */
    private static final int LEAST_BYTES = 512;

    private final long loadBytes;
    private final Ticker clock;
    private final Deque<Batch> batches = new ArrayDeque<>();
    private long bytes;
    private long arrivedNanos;
    private boolean closed;

    /** A load takes cuts until it has about {@code loadBytes} of payload, as sent. Twice that may be waiting. */
    public Inbox(long loadBytes, Ticker clock) {
        this.loadBytes = loadBytes;
        this.clock = clock;
    }

    static long size(Batch batch) {
        return Math.max(LEAST_BYTES, batch.getSerializedSize());
    }

    /** Whether a cut changes which tables there are, so that it cannot follow another within a load. */
    static boolean mustBeFirst(CutEnd end) {
        return end.getReloadsCount() > 0 || end.getDeparturesCount() > 0;
    }

    long loadBytes() {
        return loadBytes;
    }

    public synchronized boolean isFull() {
        return bytes >= 2 * loadBytes;
    }

    /** Waits for room. */
    public synchronized void put(Batch batch) throws InterruptedException {
        while (isFull() && !closed) {
            wait();
        }
        batches.add(batch);
        bytes += size(batch);
        arrivedNanos = clock.read();
        if (batch.hasCutEnd() || bytes >= loadBytes) {
            notifyAll();
        }
    }

    /**
     * Removes what should be made durable next: closed cuts that can be loaded together, or else part of an open cut.
     * Empty if there is nothing to do within {@code patience}.
     */
    public synchronized List<Batch> take(Duration patience) {
        return take(patience, false);
    }

    /** The same, but only closed cuts that can join a load which is under way. */
    synchronized List<Batch> takeMore(Duration patience) {
        return take(patience, true);
    }

    private List<Batch> take(Duration patience, boolean joining) {
        if (batches.stream().noneMatch(Batch::hasCutEnd) && ready(joining) == 0 && !closed) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, patience.toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                closed = true;
            }
        }
        List<Batch> taken = new ArrayList<>();
        for (int count = closed ? 0 : ready(joining); count > 0; count--) {
            Batch batch = batches.remove();
            bytes -= size(batch);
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
            size += size(batch);
            if (batch.hasCutEnd()) {
                CutEnd end = batch.getCutEnd();
                boolean mustBeFirst = mustBeFirst(end);
                if (joining ? (mustBeFirst || end.hasProof()) : (mustBeFirst && whole > 0)) {
                    break;
                }
                whole = seen;
                if (size >= loadBytes || end.getReloadedCount() > 0 || end.hasProof()) {
                    break;
                }
            }
        }
        boolean overdue = bytes >= loadBytes || clock.read() - arrivedNanos > STALL.toNanos();
        return whole == 0 && overdue && !joining ? batches.size() : whole;
    }
}
