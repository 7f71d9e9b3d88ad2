package io.millrace.agent.uplink;

import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.v1.Ack;
import io.millrace.v1.Position;
import io.millrace.v1.Welcome;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The agent's side of one stream: where it goes on from, what to send next, and what may be forgotten. Thread-safe. */
public final class Delivery {
    private final CutBuffer buffer;
    private final long generation;
    private final long epoch;
    private long next;

    /** What the collector last said. Null unless the stream continues this buffer. */
    private @Nullable Ack acknowledged;

    /** Made before the handshake, so that it notices if the buffer changes during it. */
    public Delivery(CutBuffer buffer) {
        this.buffer = buffer;
        generation = buffer.generation();
        epoch = buffer.epoch();
    }

    /** Returns false, having asked capture for a new epoch, if the buffer cannot continue from where the warehouse is. */
    public synchronized boolean begin(Welcome welcome, Capture capture) {
        Position durable = welcome.getDurable();
        OptionalLong first = buffer.after(durable);
        if (isWithdrawn()) {
            return false;
        }
        if (first.isEmpty()) {
            capture.restart(epoch, whyLost(durable));
            return false;
        }
        next = first.getAsLong();
        acknowledged = Ack.getDefaultInstance();
        acknowledge(Ack.newBuilder()
                .setEpoch(epoch)
                .setDurable(next - 1)
                .setApplied(durable.getEpoch() == epoch ? welcome.getApplied() : 0)
                .build());
        return true;
    }

    /** Whether the buffer has taken batches back, so that the handshake must be made again. */
    public boolean isWithdrawn() {
        return buffer.generation() != generation;
    }

    /** The next stored batch, or null if none is released within {@code patience}. For the sending thread alone. */
    public byte @Nullable [] next(Duration patience) throws InterruptedException {
        byte[] batch = buffer.read(next, generation, patience);
        if (batch != null) {
            next++;
        }
        return batch;
    }

    public synchronized void acknowledge(Ack ack) {
        if (acknowledged != null && ack.getEpoch() == epoch) {
            acknowledged = ack;
            buffer.trim(generation, ack.getDurable());
        }
    }

    public synchronized boolean isOpen() {
        return acknowledged != null;
    }

    /** Whether the warehouse's readers see the batches up to a position. */
    public synchronized boolean isApplied(Position position) {
        return acknowledged != null
                && epoch == position.getEpoch()
                && acknowledged.getApplied() >= position.getSequence();
    }

    /** When this returns, the buffer is no longer written to. */
    public synchronized void end() {
        acknowledged = null;
    }

    private String whyLost(Position durable) {
        if (durable.getEpoch() == 0) {
            return "the warehouse is new";
        }
        if (durable.getEpoch() != epoch) {
            return "the warehouse was restored, or another agent has loaded it";
        }
        return durable.getSequence() < buffer.trimmed()
                ? "the warehouse was restored"
                : "the source or the agent's buffer was restored or cloned";
    }
}
