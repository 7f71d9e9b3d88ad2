package io.millrace.agent.uplink;

import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.ManagedChannel;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.capture.Frontier;
import io.millrace.proto.Trouble;
import io.millrace.proto.UserException;
import io.millrace.v1.Chunk;
import io.millrace.v1.Downstream;
import io.millrace.v1.Heartbeat;
import io.millrace.v1.Hello;
import io.millrace.v1.IngestGrpc;
import io.millrace.v1.Position;
import io.millrace.v1.Upstream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The sending thread: streams released batches to a collector, trims what it acknowledges, and reconnects. */
public final class Uplink implements AutoCloseable {
    private static final int CHUNK_BYTES = 2 << 20;
    private static final Duration HEARTBEAT = Duration.ofMillis(250);
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(2);
    private static final Logger LOG = System.getLogger(Uplink.class.getName());

    private final String source;
    private final List<ManagedChannel> collectors;
    private final CutBuffer buffer;
    private final Capture capture;
    private final Meter bytesSent;
    private final Trouble trouble = new Trouble("delivery");
    private final CountDownLatch firstAnswer = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "uplink");

    private final long process = new SecureRandom().nextLong();
    private volatile Delivery delivery;

    public Uplink(
            String source, List<ManagedChannel> collectors, CutBuffer buffer, Capture capture, MetricRegistry metrics) {
        this.source = source;
        this.collectors = collectors;
        this.buffer = buffer;
        this.capture = capture;
        this.bytesSent = metrics.meter("uplink.bytes");
        delivery = new Delivery(buffer);
        thread.setDaemon(true);
    }

    /** Waits a moment for the first handshake. If that calls for a new epoch, nothing is then captured in vain. */
    public void start() {
        thread.start();
        try {
            if (!firstAnswer.await(FIRST_ANSWER.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.log(Level.DEBUG, "the collector has not answered yet");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public Trouble trouble() {
        return trouble;
    }

    public boolean isConnected() {
        return delivery.isOpen();
    }

    /** Whether the warehouse's readers see the batches up to a position. */
    public boolean isApplied(Position position) {
        return delivery.isApplied(position);
    }

    /** When this returns, the buffer is no longer used. */
    @Override
    public void close() {
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            for (int attempt = 0; ; attempt = (attempt + 1) % collectors.size()) {
                try {
                    stream(collectors.get(attempt));
                } catch (RuntimeException | OutOfMemoryError e) {
                    firstAnswer.countDown();
                    Thread.sleep(trouble.report(UserException.of(e)).toMillis());
                }
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "the uplink has stopped");
        }
    }

    /** Returns when the buffer has withdrawn batches, so that the handshake must be made again. */
    private void stream(ManagedChannel channel) throws InterruptedException {
        channel.resetConnectBackoff();
        Delivery current = new Delivery(buffer);
        delivery = current;
        try (Call call = new Call(message -> receive(message, current))) {
            IngestGrpc.newStub(channel).stream(call);
            call.send(Upstream.newBuilder()
                    .setHello(Hello.newBuilder().setSource(source).setProcess(process)));
            boolean continues = current.begin(call.awaitWelcome(), capture);
            if (continues) {
                LOG.log(Level.INFO, "connected to the collector");
            }
            firstAnswer.countDown();
            if (continues) {
                send(call, current);
            }
            while (!current.isWithdrawn()) {
                Thread.sleep(10);
            }
        } finally {
            current.end();
        }
    }

    private void send(Call call, Delivery current) throws InterruptedException {
        long beatNanos = System.nanoTime() - HEARTBEAT.toNanos();
        while (!current.isWithdrawn()) {
            byte[] batch = current.next(HEARTBEAT);
            call.check();
            if (batch != null) {
                for (int at = 0; at < batch.length; at += CHUNK_BYTES) {
                    int length = Math.min(CHUNK_BYTES, batch.length - at);
                    call.send(Upstream.newBuilder()
                            .setChunk(Chunk.newBuilder()
                                    .setBytes(UnsafeByteOperations.unsafeWrap(batch, at, length))
                                    .setLast(at + length == batch.length)));
                }
                bytesSent.mark(batch.length);
            }
            if (System.nanoTime() - beatNanos >= HEARTBEAT.toNanos()) {
                beatNanos = System.nanoTime();
                call.send(Upstream.newBuilder().setHeartbeat(heartbeat()));
            }
        }
    }

    private Heartbeat.Builder heartbeat() {
        Heartbeat.Builder beat =
                Heartbeat.newBuilder().setBufferBytes(buffer.bytes()).setProblem(capture.problem());
        Frontier frontier = capture.frontier();
        if (frontier != null) {
            beat.setEpoch(frontier.position().getEpoch())
                    .setSequence(frontier.position().getSequence())
                    .setSourceTime(frontier.sourceTime())
                    .setAgeMillis(frontier.ageMillis());
        }
        return beat;
    }

    private void receive(Downstream message, Delivery current) {
        if (message.hasProof() && current.isOpen()) {
            capture.ask(message.getProof());
        } else if (message.hasAck() && current.isOpen()) {
            trouble.clear();
            current.acknowledge(message.getAck());
        }
    }
}
