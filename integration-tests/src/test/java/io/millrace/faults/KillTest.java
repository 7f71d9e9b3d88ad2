package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.millrace.testing.Deployment;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the agent and the collector under pgbench. Run it for longer with {@code -Dmillrace.kill.seconds=600},
 * and with a longer first load with {@code -Dmillrace.kill.scale=20}.
 * {@code -Dmillrace.seed} repeats a run's choices, though not its timing.
 */
class KillTest {
    static final Duration PATIENCE = Duration.ofMinutes(3);
    static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private static final Duration KILLING = Duration.ofSeconds(Long.getLong("millrace.kill.seconds", 15));
    private static final int SCALE = Integer.getInteger("millrace.kill.scale", 2);
    private static final int STATES_BETWEEN_KILLS = 4;

    private final long seed = Long.getLong("millrace.seed", new Random().nextInt(Integer.MAX_VALUE));
    private final Random random = new Random(seed);
    private final TestDatabase source = PostgresServer.shared().newDatabase();
    private final TestDatabase warehouse = PostgresServer.shared().newDatabase();
    private final Multiset<String> kills = HashMultiset.create();

    @TempDir
    Path folder;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path logs;

    @Test
    void killingEitherServiceLosesRepeatsAndTearsNothing() throws Exception {
        System.out.println("KillTest: -Dmillrace.seed=" + seed + ", with logs in " + logs);
        String modelling = Scripts.read(KillTest.class, "modelling.yaml");
        try (Deployment deployment = new Deployment(folder, logs, source, warehouse, modelling);
                Bank bank = new Bank(source, SCALE, seed, logs);
                Auditor auditor = new Auditor(warehouse, bank::newestBalance, Duration.ofMillis(100))) {
            List<Victim> victims = List.of(
                    new Victim(deployment, "collector", "shop has connected"),
                    new Victim(deployment, "agent", "connected to the collector"));
            killAtRandom(victims, auditor);
            bank.closeForBusiness();
            deployment.start(QUICK_START, "sync").exits(0);

            int transactions = source.rows("SELECT aid FROM pgbench_history").size();
            System.out.printf(
                    "KillTest: %d transactions, %d reads of %d states, kills: %s%n",
                    transactions, auditor.readings().size(), auditor.states(), kills);
            assertThat(transactions).as("transactions").isPositive();
            assertThat(auditor.states()).as("states read").isGreaterThan(1);
            assertThat(kills).contains("agent", "collector").anyMatch(kill -> kill.endsWith("in the first load"));

            assertThat(auditor.torn()).as("torn reads").isEmpty();
            assertThat(bank.errors()).as("the application's errors").isEmpty();
            assertThat(new Reckoning(source, warehouse, bank, auditor.progressAtFirstReading()).tallies())
                    .allSatisfy((table, tally) -> assertThat(tally).as(table).isEqualTo(Tally.EXACT));
            assertThat(warehouse.rows("SELECT table_name FROM millrace.events WHERE kind IN ('loaded', 'reload')"))
                    .as("each table loaded once, in %s", warehouse.rows("TABLE millrace.events"))
                    .containsExactlyInAnyOrderElementsOf(Reckoning.COLUMNS.keySet());
            deployment.start(QUICK_START, "verify").exits(0);
            victims.forEach(Victim::requireRunning);
        }
    }

    private void killAtRandom(List<Victim> victims, Auditor auditor) throws Exception {
        Instant end = Instant.now().plus(KILLING);
        // The window widens, so that the first load gets through on any machine.
        Duration window = Duration.ofMillis(400);
        List<Victim> inTurn = shuffled(victims);
        awaitReady(victims);
        do {
            killWithin(window, inTurn.get(0), auditor);
            Collections.reverse(inTurn);
            window = window.multipliedBy(2);
            awaitReady(victims);
        } while (!auditor.hasSeenAllLoaded() && window.compareTo(PATIENCE) < 0);
        do {
            for (Victim victim : shuffled(victims)) {
                awaitFlow(victims, auditor);
                killWithin(Duration.ofMillis(500), victim, auditor);
                // A second kill lands in start-up or recovery, or takes both down at once.
                if (random.nextInt(3) == 0) {
                    killWithin(Duration.ofSeconds(3), shuffled(victims).get(0), auditor);
                }
            }
        } while (Instant.now().isBefore(end));
        awaitFlow(victims, auditor);
    }

    private void killWithin(Duration longest, Victim victim, Auditor auditor) throws Exception {
        Thread.sleep(random.nextLong(longest.toMillis()));
        kills.add(victim + (auditor.hasSeenAllLoaded() ? "" : " in the first load"));
        victim.killAndRestart();
    }

    private List<Victim> shuffled(List<Victim> victims) {
        List<Victim> order = new ArrayList<>(victims);
        Collections.shuffle(order, random);
        return order;
    }

    private static void awaitReady(List<Victim> victims) throws Exception {
        for (Victim victim : victims) {
            victim.awaitReady();
        }
    }

    private static void awaitFlow(List<Victim> victims, Auditor auditor) throws Exception {
        awaitReady(victims);
        auditor.awaitFlow(victims, STATES_BETWEEN_KILLS);
    }
}
