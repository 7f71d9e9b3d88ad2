package io.millrace.agent.uplink;

import static java.util.Objects.requireNonNull;

import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.millrace.proto.UserException;
import io.millrace.v1.Downstream;
import io.millrace.v1.Upstream;
import io.millrace.v1.Welcome;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One stream to a collector, with blocking sends. */
final class Call implements ClientResponseObserver<Upstream, Downstream>, AutoCloseable {
    private final Consumer<Downstream> listener;
    private @Nullable ClientCallStreamObserver<Upstream> upstream;
    private @Nullable Welcome welcome;
    private @Nullable RuntimeException failure;

    /** The listener hears everything after the welcome, on a thread of gRPC's. */
    Call(Consumer<Downstream> listener) {
        this.listener = listener;
    }

    @Override
    public synchronized void beforeStart(ClientCallStreamObserver<Upstream> stream) {
        upstream = stream;
        stream.setOnReadyHandler(this::wake);
    }

    @Override
    public void onNext(Downstream message) {
        if (message.hasWelcome()) {
            synchronized (this) {
                welcome = message.getWelcome();
                notifyAll();
            }
        } else {
            try {
                listener.accept(message);
            } catch (RuntimeException e) {
                fail(e);
            }
        }
    }

    @Override
    public void onError(Throwable error) {
        fail(explain(Status.fromThrowable(error)));
    }

    @Override
    public void onCompleted() {
        fail(explain(Status.UNAVAILABLE.withDescription("The collector closed the stream.")));
    }

    synchronized Welcome awaitWelcome() throws InterruptedException {
        while (welcome == null) {
            check();
            wait();
        }
        return welcome;
    }

    /** Waits until the collector has room. */
    void send(Upstream.Builder message) throws InterruptedException {
        ClientCallStreamObserver<Upstream> stream;
        synchronized (this) {
            stream = requireNonNull(upstream);
            check();
            while (!stream.isReady()) {
                wait();
                check();
            }
        }
        stream.onNext(message.build());
    }

    /** Throws if the stream has ended. */
    synchronized void check() {
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void close() {
        ClientCallStreamObserver<Upstream> stream;
        synchronized (this) {
            stream = upstream;
        }
        if (stream != null) {
            stream.cancel("the agent is reconnecting or stopping", null);
        }
    }

    private synchronized void wake() {
        notifyAll();
    }

    private synchronized void fail(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    /** The channel and the collector both describe a failure with its fix. */
    private static UserException explain(Status status) {
        String reason = Objects.requireNonNullElse(
                status.getDescription(), status.getCode().toString());
        return switch (status.getCode()) {
            case PERMISSION_DENIED, UNAUTHENTICATED, FAILED_PRECONDITION -> UserException.relayed(reason, false);
            case ABORTED, UNAVAILABLE -> UserException.relayed(reason, true);
            default ->
                UserException.passing(
                        "The stream to the collector broke: " + reason,
                        "The agent will connect again.",
                        status.getCause());
        };
    }
}
