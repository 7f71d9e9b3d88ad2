package io.millrace.bench;

import io.millrace.testing.Await;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A way to carry orders from one server to another. Both servers are its own, so it bears no one else's WAL or triggers. */
interface Contender extends AutoCloseable {
    String name();

    Orders source();

    Orders target();

    /** Starts consuming, and capturing too if this is the first time. Returns when its start-up ended. */
    Instant start() throws Exception;

    /** How long its processes took to start, if that came before {@link #start}. */
    default Duration startUp() {
        return Duration.ZERO;
    }

    /** Stops consuming. The source goes on capturing. */
    void stop() throws Exception;

    /** Whether the target has committed the first load, and its key. */
    boolean isLoaded();

    /** Throws if it has failed, so that no one waits for it. */
    default void requireWorking() {}

    /** The CPU time used so far. */
    default Figures cpu() {
        return new Figures()
                .with(Figure.SOURCE_CPU, source().server().cpuSeconds())
                .with(Figure.TARGET_CPU, target().server().cpuSeconds());
    }

    /** The most resident memory that its process beside the source has had. */
    default Optional<Double> peakMegabytes() throws IOException {
        return Optional.empty();
    }

    default void settle() throws InterruptedException {
        source().settle();
        target().settle();
    }

    default void await(BooleanSupplier condition) throws InterruptedException {
        Await.until(name(), Server.PATIENCE, () -> {
            requireWorking();
            return condition.getAsBoolean();
        });
    }

    @Override
    void close() throws IOException;
}
