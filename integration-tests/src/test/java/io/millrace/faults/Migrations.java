package io.millrace.faults;

import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The bank's schema changes, each of which must succeed. Tables with a history get those that keep every version; a drop
 * with an add goes to the accounts.
 */
final class Migrations {
    private final TestDatabase source;
    private final Random random;
    private final List<String> failures = new ArrayList<>();
    private int count;

    Migrations(TestDatabase source, Random random) {
        this.source = source;
        this.random = random;
        source.execute("""
                ALTER TABLE pgbench_accounts ADD extra int, ADD wide smallint;
                CREATE TABLE notes (id int PRIMARY KEY, words text) PARTITION BY RANGE (id)""");
    }

    void runOne() {
        count++;
        String versioned = random.nextBoolean() ? "pgbench_tellers" : "pgbench_branches";
        String script = switch (random.nextInt(10)) {
            case 0 -> "ALTER TABLE %s ADD added_%s text".formatted(versioned, count);
            case 1 ->
                "ALTER TABLE %1$s ADD old_%2$s int; COMMIT; ALTER TABLE %1$s RENAME old_%2$s TO new_%2$s"
                        .formatted(versioned, count);
            case 2 -> "VACUUM FULL " + versioned;
            case 3 ->
                "ALTER TABLE %1$s DISABLE TRIGGER millrace_shop; ALTER TABLE %1$s ENABLE TRIGGER millrace_shop"
                        .formatted(versioned);
            case 4 -> "ALTER TABLE pgbench_accounts DROP extra, ADD extra int";
            case 5 -> "ALTER TABLE pgbench_accounts ALTER wide TYPE " + (random.nextBoolean() ? "int" : "bigint");
            case 6 -> """
                    CREATE TABLE notes_%1$s (words text, id int NOT NULL); INSERT INTO notes_%1$s VALUES ('attached', %1$s);
                    ALTER TABLE notes ATTACH PARTITION notes_%1$s FOR VALUES FROM (%1$s) TO (%2$s)""".formatted(count, count + 1);
            case 8 -> "ALTER TABLE %s ALTER bid TYPE bigint".formatted(versioned);
            case 7 -> "TRUNCATE notes";
            default -> """
                    DROP TABLE IF EXISTS earlier; ALTER TABLE IF EXISTS later RENAME TO earlier;
                    CREATE TABLE later AS SELECT %s AS n""".formatted(count);
        };
        try {
            source.execute(script);
        } catch (DatabaseException e) {
            failures.add(script + ": " + e.getMessage());
        }
    }

    List<String> failures() {
        return failures;
    }
}
