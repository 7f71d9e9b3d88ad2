package io.millrace.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** For a longer search, set the system properties {@code millrace.schedules} and {@code millrace.seed}. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("millrace.seed", 1);
    private static final int SCHEDULES = Integer.getInteger("millrace.schedules", 10_000);
    private static final Logger LOGS = Logger.getLogger("io.millrace");

    @BeforeAll
    static void silence() {
        LOGS.setLevel(Level.OFF);
    }

    @AfterAll
    static void logAgain() {
        LOGS.setLevel(null);
    }

    @Test
    void failingEachStepInTurnLosesRepeatsAndReloadsNothing() {
        int schedules = 0;
        for (long seed = FIRST_SEED; schedules < SCHEDULES / 5; seed++) {
            Faults counted = Faults.none();
            run(seed, counted, false, "no fault");
            for (int effect = 0; effect < counted.effects(); effect++) {
                for (Faults.Kind kind : Faults.Kind.values()) {
                    Faults one = Faults.at(effect, kind);
                    run(seed, one, false, kind + " at step " + effect);
                    assertThat(one.injected())
                            .as("faults in seed %s at step %s", seed, effect)
                            .isOne();
                    schedules++;
                }
            }
        }
    }

    @Test
    void randomFaultsLoseRepeatAndReloadNothing() {
        runAtRandom(false);
    }

    @Test
    void disastersAreHealedAndNoReaderSeesAStateThatNeverWas() {
        runAtRandom(true);
    }

    private static void runAtRandom(boolean withDisasters) {
        int injected = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES * 2 / 5; seed++) {
            Faults faults = Faults.atRandom(new Random(~seed));
            run(seed, faults, withDisasters, "random faults");
            injected += faults.injected();
        }
        assertThat(injected).as("faults").isGreaterThan(SCHEDULES / 5);
    }

    private static void run(long seed, Faults faults, boolean withDisasters, String what) {
        try {
            new Schedule(seed, faults, withDisasters).run();
        } catch (InterruptedException | RuntimeException | AssertionError e) {
            throw new AssertionError("With -Dmillrace.seed=" + seed + " and " + what + ": " + e, e);
        }
    }
}
