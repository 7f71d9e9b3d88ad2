package io.millrace.simulation;

import io.millrace.collector.ingest.Destination;
import io.millrace.collector.ingest.Progress;
import java.util.Random;
import java.util.function.Consumer;

/** A warehouse in memory. A transaction works on a copy, and may be run twice before it commits. */
final class Depot implements Destination {
    Mirrors committed = new Mirrors();

    private final Faults faults;
    private final Random random;
    private final Runnable afterCommit;

    Depot(Faults faults, Random random, Runnable afterCommit) {
        this.faults = faults;
        this.random = random;
        this.afterCommit = afterCommit;
    }

    @Override
    public Progress progress() {
        return committed.progress;
    }

    @Override
    public Progress commit(Consumer<Transaction> body) {
        if (random.nextInt(8) == 0) {
            body.accept(committed.copy());
        }
        Mirrors next = committed.copy();
        body.accept(next);
        next.endCut();
        faults.around(() -> {
            committed = next;
            afterCommit.run();
        });
        return next.progress;
    }
}
