package io.millrace.collector.ingest;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.millrace.collector.mirror.Mirror;
import io.millrace.proto.Trouble;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Batches;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.batch.Sealed;
import io.millrace.proto.endpoint.Replies;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.v1.Batch;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.Downstream;
import io.millrace.v1.Hello;
import io.millrace.v1.Proof;
import io.millrace.v1.TableVerdict;
import io.millrace.v1.Upstream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One agent's stream: gRPC's threads fill the inbox, and a thread of its own loads it. */
public final class Link {
    private static final Duration IDLE = Duration.ofMillis(100);

    /** How often an idle source's time is stored. */
    private static final Duration TOUCH = Duration.ofSeconds(10);

    /** How long a load that is only copying waits for the next range. */
    private static final Duration NEXT_RANGE = Duration.ofMillis(200);

    /** An agent that has missed a dozen heartbeats may be replaced by another. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private static final Logger LOG = System.getLogger(Link.class.getName());

    private final Loading loading;
    private final String source;
    private final Trouble trouble;
    private final StreamObserver<Downstream> agent;
    private final Inbox inbox;
    private final Proofs proofs = new Proofs();
    private final Lag lag = new Lag();
    private ByteString chunks = ByteString.EMPTY;
    private final Thread thread;
    private final SecureRandom random = new SecureRandom();
    private volatile boolean streaming;
    private final Context call = Context.current();
    private final long process;
    private volatile long heardNanos = System.nanoTime();
    private boolean ended;

    /** Waits for {@code replaced}, an earlier stream of the source, to finish its last load. */
    Link(Loading loading, Hello hello, Trouble trouble, StreamObserver<Downstream> agent, @Nullable Link replaced) {
        this.loading = loading;
        source = hello.getSource();
        process = hello.getProcess();
        this.trouble = trouble;
        this.agent = agent;
        inbox = new Inbox(loading.loadBytes(), Ticker.systemTicker());
        Thread earlier = replaced == null ? null : replaced.thread;
        thread = new Thread(() -> run(earlier), "load-" + source);
        thread.setDaemon(true);
    }

    /** Whether the agent has accepted the welcome, and is still there. */
    public boolean isConnected() {
        return streaming && !inbox.isClosed();
    }

    /** Why the agent is not capturing, or empty. */
    public String agentProblem() {
        return lag.problem();
    }

    public void describeLag(CollectorStatus.Source.Builder status) {
        lag.describe(status);
    }

    /** Whether it belongs to another agent than this one, and that one is still there. */
    boolean isRival(Hello hello) {
        boolean heard = System.nanoTime() - heardNanos < SILENCE.toNanos() || inbox.isFull();
        return hello.getProcess() != process && isConnected() && heard && !call.isCancelled();
    }

    /** Asks the agent for a table's digests or, given a cause, its reload. The verdict comes when their cut has been loaded. */
    public CompletableFuture<TableVerdict> ask(Mirror mirror, String reloadCause) {
        Proof request = Proof.newBuilder()
                .setRequest(random.nextLong())
                .setTable(mirror.streamId())
                .setReloadCause(reloadCause)
                .build();
        CompletableFuture<TableVerdict> verdict = proofs.await(request);
        send(Downstream.newBuilder().setProof(request));
        return verdict;
    }

    void start() {
        thread.start();
    }

    /** Blocks while the inbox is full, which is what slows the agent. */
    void receive(Upstream message) throws InterruptedException {
        streaming = true;
        heardNanos = System.nanoTime();
        if (message.hasHeartbeat()) {
            lag.heard(message.getHeartbeat());
        } else if (message.hasChunk()) {
            ByteString bytes = message.getChunk().getBytes();
            if (bytes.size() > Payloads.MAX_BYTES - chunks.size()) {
                throw new Sealed.DamagedException("Invalid batch: it is larger than any that an agent makes", null);
            }
            chunks = chunks.concat(bytes);
            if (message.getChunk().getLast()) {
                Batch batch = Batches.open(chunks.toByteArray());
                chunks = ByteString.EMPTY;
                lag.received(batch);
                inbox.put(batch);
                heardNanos = System.nanoTime();
            }
        }
    }

    /** Ends the stream. A load that is under way still commits. */
    synchronized void end(@Nullable Throwable cause) {
        if (!ended) {
            ended = true;
            inbox.close();
            proofs.end(cause == null ? "its agent disconnected; run the command again" : UserException.describe(cause));
            agent.onError(
                    cause == null
                            ? Status.UNAVAILABLE
                                    .withDescription("it closed the stream")
                                    .asRuntimeException()
                            : Replies.toStatus(cause));
        }
    }

    void awaitEnd(Duration patience) throws InterruptedException {
        thread.join(patience.toMillis());
    }

    private void run(@Nullable Thread earlier) {
        try {
            if (earlier != null) {
                earlier.join();
            }
            try (Landing landing = new Landing(loading, source, proofs)) {
                // A sync that follows a repair finds its table current.
                while (landing.catchUp() && !inbox.isClosed()) {
                    LOG.log(Level.DEBUG, "a parked table of " + source + " is catching up");
                }
                load(landing, new Loader(landing, inbox, NEXT_RANGE));
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            RuntimeException failure = explain(UserException.of(e));
            trouble.report(failure);
            end(failure);
        } catch (InterruptedException e) {
            end(null);
        }
    }

    private void load(Landing landing, Loader loader) {
        lag.stored(loader.progress());
        send(Downstream.newBuilder().setWelcome(loader.progress().welcome()));
        LOG.log(Level.INFO, source + " has connected");
        while (!inbox.isClosed()) {
            List<Batch> batches = inbox.take(landing.catchUp() ? Duration.ZERO : IDLE);
            if (!batches.isEmpty()) {
                loader.store(batches);
            } else if (!lag.isCaughtUp()) {
                continue;
            } else if (lag.currentAsOf() - loader.progress().sourceTime() > TimeUnit.MICROSECONDS.convert(TOUCH)) {
                loader.touch(lag.currentAsOf());
            }
            Progress progress = loader.progress();
            lag.stored(progress);
            trouble.clear();
            send(Downstream.newBuilder().setAck(progress.acknowledgement()));
        }
        if (lag.currentAsOf() > loader.progress().sourceTime()) {
            loader.touch(lag.currentAsOf());
        }
        LOG.log(Level.INFO, source + " has disconnected");
    }

    private synchronized void send(Downstream.Builder message) {
        if (!ended) {
            agent.onNext(message.build());
        }
    }

    /** The agent logs it too, so it must say whose database has failed. */
    private static RuntimeException explain(RuntimeException failure) {
        if (!(failure instanceof DatabaseException database)) {
            return failure;
        }
        String problem = "Cannot write to the warehouse: " + database.getMessage();
        if (database.state().equals("42501")) {
            return new UserException(
                    problem,
                    "Run GRANT CREATE, TEMPORARY ON DATABASE for the warehouse's user, which must also own Millrace's tables.",
                    database);
        }
        boolean full = database.state().equals("53100") || problem.contains("No space left");
        return UserException.passing(
                problem,
                (full ? "Make room on its disk." : "If this lasts, see the warehouse's own log.")
                        + " Changes wait in the agent meanwhile.",
                database);
    }
}
