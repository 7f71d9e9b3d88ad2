package io.millrace.simulation;

import io.millrace.proto.UserException;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;

/** Numbers every effect on a source, a disk or a warehouse, and fails the chosen ones. */
final class Faults {
    /** How an effect fails. After it, the caller cannot know that it happened. */
    enum Kind {
        ERROR_BEFORE,
        ERROR_AFTER,
        CRASH_BEFORE,
        CRASH_AFTER
    }

    /** Ends a process. Nothing catches it but the schedule. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;

        Crash() {
            super(null, null, false, false);
        }
    }

    private final IntFunction<Kind> plan;
    private int effects;
    private int injected;
    private boolean over;

    /** The plan gives null for an effect that succeeds. */
    Faults(IntFunction<Kind> plan) {
        this.plan = plan;
    }

    static Faults none() {
        return new Faults(effect -> null);
    }

    static Faults at(int chosen, Kind kind) {
        return new Faults(effect -> effect == chosen ? kind : null);
    }

    static Faults atRandom(Random random) {
        int rarity = 10 + random.nextInt(100);
        return new Faults(effect ->
                random.nextInt(rarity) == 0 ? List.of(Kind.values()).get(random.nextInt(Kind.values().length)) : null);
    }

    void around(Runnable effect) {
        Kind kind = over ? null : plan.apply(effects++);
        if (kind != Kind.ERROR_BEFORE && kind != Kind.CRASH_BEFORE) {
            effect.run();
        }
        if (kind != null) {
            injected++;
            if (kind == Kind.CRASH_BEFORE || kind == Kind.CRASH_AFTER) {
                throw new Crash();
            }
            throw UserException.passing("Cannot go on: a simulated fault.", "", null);
        }
    }

    /** From now on everything succeeds. */
    void end() {
        over = true;
    }

    int effects() {
        return effects;
    }

    int injected() {
        return injected;
    }
}
