package io.millrace.proto.endpoint;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.millrace.proto.UserException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers calls. A {@link UserException} becomes FAILED_PRECONDITION, with its message as the description. */
public final class Replies {
    private static final Logger LOG = System.getLogger(Replies.class.getName());
    private static final Duration READY_POLL = Duration.ofMillis(2);

    /** Something that may be interrupted. */
    @FunctionalInterface
    public interface Waiting<T> {
        T get() throws InterruptedException;
    }

    private Replies() {}

    public static <T> void one(StreamObserver<T> observer, Supplier<T> answer) {
        finish(observer, () -> observer.onNext(answer.get()));
    }

    /** Runs {@code answers} on this thread. Each message waits for the client, and a cancelled call ends the run. */
    public static <T> void many(StreamObserver<T> observer, Consumer<Consumer<T>> answers) {
        ServerCallStreamObserver<T> call = (ServerCallStreamObserver<T>) observer;
        finish(
                observer,
                () -> answers.accept(message -> {
                    while (!call.isReady() && !Context.current().isCancelled()) {
                        LockSupport.parkNanos(READY_POLL.toNanos());
                    }
                    if (Context.current().isCancelled()) {
                        throw Status.CANCELLED.asRuntimeException();
                    }
                    call.onNext(message);
                }));
    }

    /** Part of an answer that waits. An interrupt cancels the call. */
    public static <T> T waiting(Waiting<T> part) {
        try {
            return part.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Status.CANCELLED.asRuntimeException();
        }
    }

    public static StatusRuntimeException toStatus(Throwable failure) {
        if (failure instanceof StatusRuntimeException status) {
            return status;
        }
        Status status = failure instanceof UserException explained && !explained.isPassing()
                ? Status.FAILED_PRECONDITION
                : Status.ABORTED;
        return status.withDescription(UserException.describe(failure)).asRuntimeException();
    }

    private static void finish(StreamObserver<?> observer, Runnable answer) {
        try {
            answer.run();
            observer.onCompleted();
        } catch (RuntimeException e) {
            LOG.log(Level.DEBUG, "a call failed", e);
            observer.onError(toStatus(e));
        }
    }
}
