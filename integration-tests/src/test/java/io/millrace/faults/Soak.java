package io.millrace.faults;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.millrace.installer.config.Quantities;
import io.millrace.testing.Deployment;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Programs;
import io.millrace.testing.Relay;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Real processes and servers under pgbench and one fault after another, while a reader checks the books. */
public final class Soak {
    /** Every so many faults, changes must be seen to flow again. */
    private static final int FAULTS_IN_A_ROW = 5;

    /** A shorter run ends before the services' memory has settled. */
    private static final Duration LONG_ENOUGH_TO_SETTLE = Duration.ofMinutes(10);

    private final Duration length;
    private final long seed = Long.getLong("millrace.seed", new Random().nextInt(Integer.MAX_VALUE));
    private final Random random = new Random(seed);
    private final Path folder;
    private final Path logs;
    private final Gauge agentMemory = new Gauge("agent");
    private final Gauge collectorMemory = new Gauge("collector");
    private final Gauge changeTable = new Gauge("change table");
    private final List<String> wrong = new ArrayList<>();

    Soak(Duration length, Path folder, Path logs) {
        this.length = length;
        this.folder = folder;
        this.logs = logs;
    }

    public static void main(String[] arguments) throws Exception {
        Duration length;
        try {
            length = Quantities.duration(arguments.length == 1 ? arguments[0] : "");
        } catch (IllegalArgumentException e) {
            System.err.println("Usage: bin/soak DURATION\n" + e.getMessage());
            System.exit(2);
            return;
        }
        Programs.endChildrenAtExit();
        Path folder = Files.createTempDirectory("millrace-soak");
        Path logs = Files.createDirectories(
                Path.of("target", "soak", Instant.now().toString()).toAbsolutePath());
        List<String> wrong = new Soak(length, folder, logs).run();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        System.out.println(wrong.isEmpty() ? "Passed." : "Failed:\n" + String.join("\n", wrong));
        System.exit(wrong.isEmpty() ? 0 : 1);
    }

    /** Prints its counts, and returns what was wrong. */
    List<String> run() throws Exception {
        System.out.println(
                "Soak of " + length.toSeconds() + " s, with -Dmillrace.seed=" + seed + " and logs in " + logs);
        try (PostgresServer sourceServer = PostgresServer.startLocal();
                PostgresServer warehouseServer = PostgresServer.startLocal()) {
            TestDatabase source = sourceServer.newDatabase();
            TestDatabase warehouse = warehouseServer.newDatabase();
            try (Deployment deployment = new Deployment(
                            folder, logs, source, warehouse, Scripts.read(Soak.class, "modelling.yaml"));
                    Relay stream = deployment.relay();
                    Bank bank = new Bank(source, 1, seed, logs);
                    Auditor auditor = new Auditor(warehouse, bank::newestBalance, Duration.ofMillis(500))) {
                Migrations migrations = new Migrations(source, random);
                Victim collector = new Victim(deployment, "collector", "listening");
                Victim agent = new Victim(deployment, "agent", "capturing");
                Havoc havoc = new Havoc(random)
                        .on(agent)
                        .on(collector)
                        .on("source", sourceServer, source)
                        .on("warehouse", warehouseServer, warehouse)
                        .on(stream)
                        .on(migrations);
                wreak(havoc, agent, collector, bank, auditor, source);
                bank.closeForBusiness();
                deployment.start("", "sync").exits(0);
                deployment.start("", "verify").exits(0);
                System.out.println(havoc.struck.size() + " faults: " + havoc.struck);
                report(new Reckoning(source, warehouse, bank, auditor.progressAtFirstReading()), auditor, havoc);
                List<String> errors = Stream.concat(bank.errors().stream(), migrations.failures().stream())
                        .toList();
                System.out.println("application errors: " + errors.size());
                wrong.addAll(errors);
            }
        }
        return wrong;
    }

    private void wreak(Havoc havoc, Victim agent, Victim collector, Bank bank, Auditor auditor, TestDatabase source)
            throws Exception {
        auditor.awaitFlow(List.of(agent, collector), 2);
        Instant began = Instant.now();
        for (double elapsed = 0; elapsed < 1 || !havoc.hasStruckWithAll(); ) {
            havoc.strike(elapsed >= 0.5 && havoc.hasStruckWithAll());
            bank.reopenIfClosed();
            Thread.sleep(random.nextInt(4000));
            if (havoc.struck.size() % FAULTS_IN_A_ROW == 0) {
                auditor.awaitFlow(List.of(agent, collector), 2);
            }
            elapsed = (double) Duration.between(began, Instant.now()).toMillis() / length.toMillis();
            agentMemory.note(elapsed, agent.residentMegabytes());
            collectorMemory.note(elapsed, collector.residentMegabytes());
            changeTable.note(
                    elapsed,
                    Double.parseDouble(source.rows("SELECT pg_table_size('millrace_shop.changes') / 1e6")
                            .get(0)));
        }
        auditor.awaitFlow(List.of(agent, collector), 2);
    }

    private void report(Reckoning reckoning, Auditor auditor, Havoc havoc) {
        Map<String, Tally> tallies = reckoning.tallies();
        Tally total = tallies.values().stream().reduce(Tally.EXACT, Tally::plus);
        List<Auditor.Reading> readings = auditor.readings();
        System.out.printf(
                "%,d transactions; %,d reads of %,d states%nlost %d, duplicated %d, unexpected %d, torn %d%n",
                readings.get(readings.size() - 1).transactions(),
                readings.size(),
                auditor.states(),
                total.lost(),
                total.duplicated(),
                total.unexpected(),
                auditor.torn().size());
        tallies.forEach((table, tally) -> require(tally.equals(Tally.EXACT), table + ": " + tally));
        auditor.torn().forEach(reading -> wrong.add("torn: " + reading));
        require(auditor.states() > havoc.struck.size() / FAULTS_IN_A_ROW, "the reader saw too little");
        for (Gauge gauge : List.of(agentMemory, collectorMemory, changeTable)) {
            System.out.println(gauge);
            require(gauge.isFlat() || length.compareTo(LONG_ENOUGH_TO_SETTLE) < 0, "it grew: " + gauge);
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            wrong.add(otherwise);
        }
    }
}
