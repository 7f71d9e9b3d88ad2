package io.millrace.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** The timed part of a scenario, and the check of its result. */
final class Trial {
    private Trial() {}

    /** Settles the servers, starts the contender, and times it from the end of its start-up. */
    static Figures of(Contender contender, long items, BooleanSupplier done) throws Exception {
        contender.settle();
        Instant launched = Instant.now();
        Instant began = contender.start();
        return since(began, contender, items, done)
                .with(
                        Figure.START_UP,
                        contender.startUp().isZero()
                                ? seconds(launched, began)
                                : contender.startUp().toNanos() / 1e9);
    }

    /** Times a contender that is running, and stops it. */
    static Figures since(Instant began, Contender contender, long items, BooleanSupplier done) throws Exception {
        Figures before = contender.cpu();
        contender.await(done);
        double seconds = seconds(began, Instant.now());
        awaitEndedProcesses();
        Figures figures =
                contender.cpu().minus(before).with(Figure.SECONDS, seconds).with(Figure.RATE, items / seconds);
        // The target first, so that nothing that arrives after the clock has stopped counts.
        String found = contender.target().checksum();
        String expected = contender.source().checksum();
        if (!found.equals(expected)) {
            throw new Miss("%s delivered %s, and the source has %s.".formatted(contender.name(), found, expected));
        }
        contender.peakMegabytes().ifPresent(peak -> figures.with(Figure.AGENT_MEMORY, peak));
        contender.stop();
        return figures;
    }

    /** The CPU time of a server process that has just ended is counted only once its parent has collected it. */
    static void awaitEndedProcesses() throws InterruptedException {
        Thread.sleep(200);
    }

    private static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }
}
