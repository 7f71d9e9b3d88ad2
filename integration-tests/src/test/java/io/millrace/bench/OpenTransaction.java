package io.millrace.bench;

import com.google.common.math.Quantiles;
import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Lag while one transaction stays open in the source, so that vacuum can remove nothing from the change table. */
final class OpenTransaction implements Scenario {
    private static final int ROWS = 1_000_000;
    private static final int RATE = 1000;
    private static final double MOST_SECONDS = 2;

    /** Each transaction changes three rows, so the change table gains about a megabyte a second. */
    private static final String WRITES = """
            \\set id random(1, %s)
            UPDATE orders SET amount = amount + 1, updated_at = clock_timestamp() WHERE order_id BETWEEN :id AND :id + 2;
            """.formatted(ROWS - 2);

    @Override
    public String name() {
        return "open-transaction";
    }

    @Override
    public void run(Settings settings) throws Exception {
        System.out.printf("%n%s: %d minutes at %,d transactions a second%n", name(), settings.minutes, RATE);
        Path logs = Files.createDirectories(Path.of("target", "bench", name()));
        try (MillraceContender millrace = new MillraceContender(settings);
                Connection open = millrace.source().server().database().connect()) {
            Server source = millrace.source().server();
            millrace.source().fill(ROWS);
            millrace.start();
            millrace.await(millrace::isLoaded);
            TestDatabase.execute(
                    open, "BEGIN ISOLATION LEVEL REPEATABLE READ; INSERT INTO orders SELECT * FROM order_numbered(0)");
            ProcessBuilder pgbench = source.database()
                    .tool(
                            "pgbench",
                            "--no-vacuum",
                            "--protocol=prepared",
                            "--client=4",
                            "--rate=" + RATE,
                            "--time=" + 60 * settings.minutes,
                            "--file=-")
                    .redirectInput(Files.writeString(logs.resolve("writes.sql"), WRITES)
                            .toFile());
            try (Run writers = new Run(pgbench, logs)) {
                double worst = probe(millrace, settings.minutes);
                writers.exits(0)
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("tps"))
                        .forEach(line -> System.out.println("  " + line));
                TestDatabase.execute(open, "COMMIT");
                millrace.await(() -> millrace.target().has(0));
                if (!millrace.target().checksum().equals(millrace.source().checksum()) || worst >= MOST_SECONDS) {
                    throw new Miss("The lag reached %.2f s, or the checksums differ.".formatted(worst));
                }
                System.out.printf("  worst lag %.2f s, checksum agrees%n", worst);
            }
        }
    }

    /** Commits a row four times a second, and times how long it takes to be seen in the warehouse. Returns the longest. */
    private static double probe(MillraceContender millrace, int minutes) throws InterruptedException {
        Server source = millrace.source().server();
        double worst = 0;
        long id = ROWS;
        for (int minute = 1; minute <= minutes; minute++) {
            List<Double> lags = new ArrayList<>();
            for (Instant end = Instant.now().plusSeconds(60); Instant.now().isBefore(end); Thread.sleep(250)) {
                long marker = ++id;
                source.execute("INSERT INTO orders SELECT * FROM order_numbered(" + marker + ")");
                long committed = System.nanoTime();
                millrace.await(() -> millrace.target().has(marker));
                lags.add((System.nanoTime() - committed) / 1e9);
            }
            worst = Math.max(worst, Collections.max(lags));
            System.out.printf(
                    "  minute %d: lag median %.2f s, worst %.2f s; change table %d MB%n",
                    minute,
                    Quantiles.median().compute(lags),
                    Collections.max(lags),
                    source.value("SELECT pg_table_size('millrace_shop.changes') / 1000000", row -> row.getLong(1)));
        }
        return worst;
    }
}
