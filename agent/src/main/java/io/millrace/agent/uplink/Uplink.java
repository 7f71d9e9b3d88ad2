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
import io.millrace.v1.Ack;
import io.millrace.v1.Chunk;
import io.millrace.v1.Downstream;
import io.millrace.v1.Heartbeat;
import io.millrace.v1.Hello;
import io.millrace.v1.IngestGrpc;
import io.millrace.v1.Position;
import io.millrace.v1.Upstream;
import io.millrace.v1.Welcome;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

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

    /** What the collector last said, on a stream that continues this buffer. Null without such a stream. */
    private @Nullable Ack acknowledged;

    public Uplink(
            String source, List<ManagedChannel> collectors, CutBuffer buffer, Capture capture, MetricRegistry metrics) {
        this.source = source;
        this.collectors = collectors;
        this.buffer = buffer;
        this.capture = capture;
        this.bytesSent = metrics.meter("uplink.bytes");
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

    public synchronized boolean isConnected() {
        return acknowledged != null;
    }

    /** Whether the warehouse's readers see the batches up to a position. */
    public synchronized boolean isApplied(Position position) {
        return acknowledged != null
                && acknowledged.getEpoch() == position.getEpoch()
                && acknowledged.getApplied() >= position.getSequence();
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
        long generation = buffer.generation();
        long epoch = buffer.epoch();
        AtomicBoolean open = new AtomicBoolean(true);
        try (Call call = new Call(message -> receive(message, open))) {
            IngestGrpc.newStub(channel).stream(call);
            call.send(Upstream.newBuilder().setHello(Hello.newBuilder().setSource(source)));
            Welcome welcome = call.awaitWelcome();
            OptionalLong next = buffer.after(welcome.getDurable());
            if (next.isEmpty()) {
                capture.restart(epoch, "the warehouse is new, was restored, or was loaded by another agent");
                firstAnswer.countDown();
                while (buffer.generation() == generation) {
                    Thread.sleep(10);
                }
                return;
            }
            LOG.log(Level.INFO, "connected to the collector");
            boolean sameEpoch = welcome.getDurable().getEpoch() == epoch;
            acknowledge(Ack.newBuilder()
                    .setEpoch(epoch)
                    .setDurable(next.getAsLong() - 1)
                    .setApplied(sameEpoch ? welcome.getApplied() : 0)
                    .build());
            firstAnswer.countDown();
            send(call, next.getAsLong(), generation);
        } finally {
            synchronized (this) {
                open.set(false);
                acknowledged = null;
            }
        }
    }

    private void send(Call call, long first, long generation) throws InterruptedException {
        long sequence = first;
        long beatNanos = System.nanoTime() - HEARTBEAT.toNanos();
        while (buffer.generation() == generation) {
            byte[] batch = buffer.read(sequence, generation, HEARTBEAT);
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
                sequence++;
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

    private synchronized void receive(Downstream message, AtomicBoolean open) {
        if (!open.get()) {
            return;
        }
        if (message.hasProof()) {
            capture.prove(message.getProof());
        } else if (message.hasAck() && acknowledged != null) {
            trouble.clear();
            if (message.getAck().getEpoch() == acknowledged.getEpoch()) {
                acknowledge(message.getAck());
            }
        }
    }

    private synchronized void acknowledge(Ack ack) {
        acknowledged = ack;
        buffer.trim(ack.getEpoch(), ack.getDurable());
    }
}
