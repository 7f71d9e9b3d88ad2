package io.millrace.faults;

import io.millrace.testing.Await;
import io.millrace.testing.Run;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A source under pgbench's TPC-B load, which keeps its own record of each balance. */
final class Bank implements AutoCloseable {
    private static final String CLIENTS =
            " FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgbench'";

    private final TestDatabase database;
    private final Path logs;
    private final List<Run> runs = new ArrayList<>();
    private long seed;
    private Run pgbench;

    Bank(TestDatabase database, int scale, long seed, Path logs) throws IOException {
        this.database = database;
        database.run("pgbench", "--initialize", "--quiet", "--scale=" + scale);
        database.execute(Scripts.read(Bank.class, "witness.sql"));
        this.seed = seed;
        this.logs = logs;
        open();
    }

    /** Starts the load again if its server has died under it. */
    void reopenIfClosed() throws IOException {
        if (database.rows("SELECT pid" + CLIENTS).isEmpty()) {
            pgbench.close();
            open();
        }
    }

    /** Each statement that the server refused. A connection that was lost is not among them. */
    List<String> errors() throws IOException {
        List<String> errors = new ArrayList<>();
        for (Run run : runs) {
            run.errors().lines().filter(line -> line.contains("ERROR:")).forEach(errors::add);
            run.out()
                    .lines()
                    .filter(line -> line.matches("number of failed transactions: [1-9].*"))
                    .forEach(errors::add);
        }
        return errors;
    }

    /** Ends the load from the server, since pgbench may be in a container. */
    void closeForBusiness() throws Exception {
        pgbench.requireRunning();
        database.execute("SELECT pg_terminate_backend(pid)" + CLIENTS);
        pgbench.exits(2);
        Await.until(
                "pgbench's sessions to end",
                KillTest.PATIENCE,
                () -> database.rows("SELECT pid" + CLIENTS).isEmpty());
    }

    /** The number of the newest balance that has been committed. */
    long newestBalance() {
        return Long.parseLong(
                database.rows("SELECT max(number) FROM witness.balances").get(0));
    }

    /** Every balance that a branch or teller has had, oldest first. */
    List<String> balances(String kind, String id, long after) {
        return database.rows(
                "SELECT balance FROM witness.balances WHERE kind = '%s' AND id = %s AND number > %d ORDER BY number"
                        .formatted(kind, id, after));
    }

    @Override
    public void close() {
        pgbench.close();
    }

    private void open() throws IOException {
        pgbench = new Run(
                database.tool(
                        "pgbench",
                        "--no-vacuum",
                        "--client=4",
                        "--rate=100",
                        "--time=1000000",
                        "--random-seed=" + seed++),
                logs);
        runs.add(pgbench);
    }
}
