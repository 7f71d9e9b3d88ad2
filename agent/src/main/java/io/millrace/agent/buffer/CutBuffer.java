package io.millrace.agent.buffer;

import static java.util.Objects.requireNonNull;

import io.millrace.proto.batch.Sealed;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.Position;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Batches between capture and acknowledgement. Capture appends a step's batches, seals them with a checkpoint, and
 * releases them once the source has committed the step. Only released batches can be read. Thread-safe.
 */
public final class CutBuffer implements AutoCloseable {
    private static final byte BATCH = 'b';
    private static final byte ENTRY = 'e';
    private static final byte[] LAST = {'l'};
    private static final byte[] PREVIOUS = {'p'};
    private static final byte[] TRIMMED = {'t'};
    private static final long RECLAIM_BYTES = 256 << 20;
    private static final long RECLAIM_BYTES_WHEN_CROWDED = 4 << 20;

    /** What is kept beside each batch, and of the last trimmed one: its token, and the epoch's bytes through it. */
    private record Entry(long token, long totalBytes) {
        static final Entry ORIGIN = new Entry(0, 0);
    }

    private final WatchedStore store;
    private boolean erased;
    private @Nullable Checkpoint last;
    private @Nullable Checkpoint previous;
    private long trimmed;
    private long trimmedBytes;
    private long reclaimedBytes;
    private long released;
    private long appendedBytes;
    private long generation;

    /** Takes over the store, and opens it. */
    public CutBuffer(Store store) {
        this.store = new WatchedStore(store);
        try {
            recover();
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** False after any failure, until {@link #recover} has succeeded. */
    public synchronized boolean isSound() {
        return store.isSound();
    }

    /** Opens the store again if it has failed, and empties it if it is damaged. */
    public synchronized void recover() {
        store.recover(this::load, () -> erased = true);
    }

    /** Whether it has had to be emptied since it last held anything. */
    public synchronized boolean wasErased() {
        return erased;
    }

    /** The last sealed checkpoint, or null in a new buffer. */
    public synchronized @Nullable Checkpoint last() {
        return last;
    }

    /** The checkpoint before the last, while the last step is not known to have been committed. */
    public synchronized @Nullable Checkpoint previous() {
        return previous != null && trimmed <= sequence(previous) ? previous : null;
    }

    public synchronized long epoch() {
        return last == null ? 0 : last.getPosition().getEpoch();
    }

    /** Changes whenever sealed batches are withdrawn, after which a reader must find its place again. */
    public synchronized long generation() {
        return generation;
    }

    public synchronized long bytes() {
        return appendedBytes - trimmedBytes;
    }

    /** How many more bytes it should take, under a limit and on its disk. An empty one takes some, so that changes drain. */
    public synchronized long room(long limit) {
        long room = Math.min(limit - bytes(), store.room());
        return bytes() == 0 ? Math.max(1, room) : room;
    }

    /** The last batch that it has forgotten. */
    public synchronized long trimmed() {
        return trimmed;
    }

    public synchronized long batches() {
        return released - trimmed;
    }

    /** Adds the batch that follows the last one appended. */
    public synchronized void append(Batch batch) {
        byte[] bytes = Sealed.seal(batch);
        long sequence = batch.getPosition().getSequence();
        long total = appendedBytes + bytes.length;
        store.write(false, edit -> {
            edit.put(key(BATCH, sequence), bytes);
            edit.put(
                    key(ENTRY, sequence),
                    new RowBuffer(16)
                            .putLong(batch.getPosition().getToken())
                            .putLong(total)
                            .array());
        });
        appendedBytes = total;
    }

    /** Makes the appended batches durable, with what capture knows after them. */
    public synchronized void seal(Checkpoint next) {
        Checkpoint before = requireNonNull(last);
        store.write(true, edit -> {
            edit.put(PREVIOUS, Sealed.seal(before));
            edit.put(LAST, Sealed.seal(next));
        });
        previous = before;
        last = next;
    }

    /** Lets the sealed batches be read: the source has committed their step. */
    public synchronized void release() {
        previous = null;
        released = sequence(last);
        notifyAll();
    }

    /** Puts a checkpoint in the place of {@link #last} or {@link #previous}, dropping every later batch, and releases the rest. */
    public synchronized void rewind(Checkpoint checkpoint) {
        long kept = sequence(checkpoint);
        store.write(true, edit -> {
            edit.deleteRange(key(BATCH, kept + 1), key(BATCH, Long.MAX_VALUE));
            edit.deleteRange(key(ENTRY, kept + 1), key(ENTRY, Long.MAX_VALUE));
            edit.put(LAST, Sealed.seal(checkpoint));
            edit.delete(PREVIOUS);
        });
        if (kept != sequence(last)) {
            generation++;
        }
        last = checkpoint;
        appendedBytes = entry(kept).totalBytes();
        release();
    }

    /** Drops everything, and starts the checkpoint's epoch. */
    public synchronized void restart(Checkpoint first) {
        store.write(true, edit -> {
            edit.deleteRange(new byte[] {0}, new byte[] {Byte.MAX_VALUE});
            edit.put(LAST, Sealed.seal(first));
        });
        if (appendedBytes > 0) {
            store.reclaim();
        }
        last = first;
        erased = false;
        trimmed = 0;
        trimmedBytes = 0;
        reclaimedBytes = 0;
        appendedBytes = 0;
        generation++;
        release();
    }

    /**
     * The batch to send next to a warehouse that is at {@code durable}, or none if this buffer cannot continue from
     * there. A warehouse in another epoch, or in none, needs this epoch from its beginning.
     */
    public synchronized OptionalLong after(Position durable) {
        if (durable.getEpoch() != epoch()) {
            return trimmed == 0 ? OptionalLong.of(1) : OptionalLong.empty();
        }
        long sequence = durable.getSequence();
        boolean known = sequence >= trimmed
                && sequence <= sequence(last)
                && entry(sequence).token() == durable.getToken();
        return known ? OptionalLong.of(sequence + 1) : OptionalLong.empty();
    }

    /** The stored batch, waiting up to {@code patience} for its release. Null if it is not there, or no longer valid. */
    public synchronized byte @Nullable [] read(long sequence, long readerGeneration, Duration patience)
            throws InterruptedException {
        if (sequence > released && readerGeneration == generation) {
            TimeUnit.NANOSECONDS.timedWait(this, patience.toNanos());
        }
        if (sequence > released || readerGeneration != generation) {
            return null;
        }
        byte[] bytes = require(BATCH, sequence);
        store.watch(() -> Sealed.check(bytes));
        return bytes;
    }

    /** Forgets the batches that the warehouse holds durably. */
    public synchronized void trim(long readerGeneration, long through) {
        if (readerGeneration != generation || through <= trimmed || through > sequence(last)) {
            return;
        }
        long total = entry(through).totalBytes();
        store.write(false, edit -> {
            for (long sequence = trimmed; sequence < through; sequence++) {
                edit.delete(key(ENTRY, sequence));
                edit.delete(key(BATCH, sequence + 1));
            }
            edit.put(TRIMMED, new RowBuffer(8).putLong(through).array());
        });
        trimmed = through;
        trimmedBytes = total;
        released = Math.max(released, through);
        if (trimmedBytes - reclaimedBytes
                > (store.room() > RECLAIM_BYTES ? RECLAIM_BYTES : RECLAIM_BYTES_WHEN_CROWDED)) {
            store.reclaim();
            reclaimedBytes = trimmedBytes;
        }
    }

    @Override
    public synchronized void close() {
        store.close();
    }

    private void load() {
        generation++;
        last = checkpoint(LAST);
        previous = checkpoint(PREVIOUS);
        byte[] stored = store.get(TRIMMED);
        trimmed = stored == null ? 0 : BigEndian.getLong(stored, 0);
        trimmedBytes = entry(trimmed).totalBytes();
        reclaimedBytes = trimmedBytes;
        // Whether the last step counts is for the source to say.
        released = Math.max(trimmed, sequence(previous == null ? last : previous));
        appendedBytes = entry(sequence(last)).totalBytes();
        notifyAll();
    }

    private byte[] require(byte kind, long sequence) {
        byte[] bytes = store.get(key(kind, sequence));
        if (bytes == null) {
            throw store.note(new Sealed.DamagedException("Invalid buffer: batch " + sequence + " is missing", null));
        }
        return bytes;
    }

    private @Nullable Checkpoint checkpoint(byte[] key) {
        byte[] bytes = store.get(key);
        return bytes == null ? null : Sealed.open(bytes, Checkpoint.parser());
    }

    private Entry entry(long sequence) {
        if (sequence == 0) {
            return Entry.ORIGIN;
        }
        byte[] bytes = require(ENTRY, sequence);
        return new Entry(BigEndian.getLong(bytes, 0), BigEndian.getLong(bytes, 8));
    }

    private static long sequence(@Nullable Checkpoint checkpoint) {
        return checkpoint == null ? 0 : checkpoint.getPosition().getSequence();
    }

    private static byte[] key(byte kind, long sequence) {
        return new RowBuffer(9).putByte(kind).putLong(sequence).array();
    }
}
