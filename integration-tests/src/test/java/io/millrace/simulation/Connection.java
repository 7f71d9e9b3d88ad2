package io.millrace.simulation;

import com.google.common.base.Ticker;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.uplink.Delivery;
import io.millrace.collector.ingest.Inbox;
import io.millrace.collector.ingest.Loader;
import io.millrace.proto.batch.Batches;
import io.millrace.v1.Ack;
import io.millrace.v1.Batch;
import io.millrace.v1.Position;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** One stream between the agent and a collector. Either end may go on for a while after the other has gone. */
final class Connection {
    private final Delivery delivery;
    private final Inbox inbox;
    private final Loader loader;
    private final Deque<Ack> acknowledgements = new ArrayDeque<>();

    /** Makes the handshake. */
    Connection(CutBuffer buffer, Capture capture, Depot depot, long loadBytes, Ticker clock) {
        delivery = new Delivery(buffer);
        inbox = new Inbox(loadBytes, clock);
        loader = new Loader(depot, inbox, Duration.ZERO);
        delivery.begin(loader.progress().welcome(), capture);
    }

    boolean isUsable() {
        return delivery.isOpen() && !delivery.isWithdrawn();
    }

    boolean isApplied(Position position) {
        return delivery.isApplied(position);
    }

    void send() throws InterruptedException {
        byte[] batch = inbox.isFull() ? null : delivery.next(Duration.ZERO);
        if (batch != null) {
            inbox.put(Batches.open(batch));
        }
    }

    void load() {
        List<Batch> batches = inbox.take(Duration.ZERO);
        if (!batches.isEmpty()) {
            loader.store(batches);
        }
        acknowledgements.add(loader.progress().acknowledgement());
    }

    void acknowledge() {
        while (!acknowledgements.isEmpty()) {
            delivery.acknowledge(acknowledgements.remove());
        }
    }

    /** Acknowledgements that are on their way are lost. */
    void hangUp() {
        delivery.end();
    }
}
