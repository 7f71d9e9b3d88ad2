package io.millrace.source.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.source.Replica;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.ProgressHandler;

/** REPLACE deletes rows without their delete trigger, and triggers must not alter what a statement does. */
class SqliteReplaceTest extends SqliteFixture {
    static Stream<String> schemas() {
        return Stream.of(
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT UNIQUE, c INT UNIQUE)",
                "CREATE TABLE t (a INT NOT NULL PRIMARY KEY, b TEXT, c INT)",
                "CREATE TABLE t (a INT, b TEXT NOT NULL COLLATE NOCASE PRIMARY KEY, c INT)",
                "CREATE TABLE t (a INT, b TEXT, c INT UNIQUE, PRIMARY KEY (b COLLATE NOCASE DESC, a)) WITHOUT ROWID",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT NOT NULL DEFAULT x UNIQUE ON CONFLICT REPLACE, c INT)",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT, c INT, d AS (b || c) UNIQUE)",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT, c INT) STRICT; CREATE UNIQUE INDEX \"i (\" ON t"
                        + " (lower([b]) /* , ) */ DESC, c % 2) WHERE t.c > 1.5 AND b <> \"z\" -- end",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT, c INT);"
                        + "CREATE UNIQUE INDEX i ON t (b COLLATE NOCASE) WHERE c < 4;"
                        + "CREATE UNIQUE INDEX j ON t (substr(b, 1, 1) COLLATE NOCASE, c)",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT UNIQUE, c INT REFERENCES t ON DELETE SET DEFAULT"
                        + " ON UPDATE CASCADE)",
                "CREATE TABLE t (a INTEGER PRIMARY KEY, b TEXT UNIQUE, c INT REFERENCES t ON DELETE CASCADE)",
                "CREATE TABLE t (a INT, b TEXT, c INT)",
                "CREATE TABLE t (a INT UNIQUE, b TEXT UNIQUE, c INT REFERENCES t (a) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE t (a INT UNIQUE, b TEXT, c INT, n INT DEFAULT 0); CREATE TRIGGER own BEFORE UPDATE OF b, c ON t"
                        + " BEGIN UPDATE t SET n = n + 1; END; CREATE TRIGGER last BEFORE DELETE ON t"
                        + " BEGIN UPDATE t SET n = -1 WHERE rowid = OLD.rowid; END",
                "CREATE TABLE t (a INT UNIQUE, b TEXT UNIQUE COLLATE NOCASE, c INT, UNIQUE (a, c))",
                "CREATE TABLE t (a INT UNIQUE, b TEXT UNIQUE, c INT REFERENCES t (a) ON DELETE SET DEFAULT)",
                "CREATE TABLE t (a INT UNIQUE, b TEXT, c INT); CREATE TRIGGER own AFTER INSERT ON t BEGIN"
                        + " UPDATE t SET c = coalesce(c, 0) + 1 WHERE rowid = NEW.rowid; END");
    }

    /** Runs the same statements on a twin that has no triggers. */
    @ParameterizedTest
    @MethodSource("schemas")
    void randomConflictsAreMirroredAndEndAsTheyWouldUncaptured(String schema) {
        database.execute(schema);
        Replica replica = capture("t");
        Connection captured = application();
        Connection twin =
                closedAfterwards(TestDatabase.sqlite(folder.resolve("twin.db")).connect());
        TestDatabase.execute(twin, "PRAGMA synchronous = OFF;" + schema);
        Random random = new Random(schema.hashCode());
        // SQLite refuses to cascade an UPDATE OR REPLACE into its own table if it fires any delete trigger.
        boolean mayRecurse = !schema.contains("REFERENCES");
        int changes = 0;

        for (int round = 0; round < 30; round++) {
            String settings = "PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = " + (mayRecurse && round % 2 == 1);
            TestDatabase.execute(captured, settings);
            TestDatabase.execute(twin, settings);
            for (int i = 0; i < 10; i++) {
                String statement = randomWrite(random);
                List<String> before = TestDatabase.rows(twin, "SELECT * FROM t");
                assertThat(outcome(captured, statement))
                        .as("%s on %s with %s", statement, before, settings)
                        .isEqualTo(outcome(twin, statement));
            }
            changes += replica.sync().size();
            assertThat(replica.rows("t"))
                    .containsExactlyInAnyOrderElementsOf(TestDatabase.rows(twin, "SELECT * FROM t"));
        }

        assertThat(changes).isGreaterThan(30);
        assertThat(replica.reloads()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", ""})
    void aReplaceOutlastsConflictsNestedInIt(String key) {
        database.execute("CREATE TABLE t (id INTEGER " + key + ", code TEXT UNIQUE);" + """
                INSERT INTO t VALUES (1, 'root'), (2, 'x');
                CREATE TRIGGER ensure_root BEFORE INSERT ON t WHEN NEW.code <> 'root' BEGIN
                  INSERT INTO t VALUES (1, 'root');
                END""");
        Replica replica = capture("t");

        database.execute("INSERT OR REPLACE INTO t VALUES (3, 'x')");

        assertMirrors(replica, "t");
        assertThat(replica.rows("t")).containsExactlyInAnyOrder("1|root", "3|x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", "UNIQUE"})
    void aReplaceThatCascadesToTheRowBeingUpdatedDeletesBoth(String key) {
        database.execute("CREATE TABLE t (id INTEGER " + key + ", code TEXT UNIQUE, parent INT REFERENCES t (id)"
                + " ON DELETE CASCADE); INSERT INTO t VALUES (1, 'x', NULL), (2, 'y', 1)");
        Replica replica = capture("t");

        database.execute("PRAGMA foreign_keys = ON; UPDATE OR REPLACE t SET code = 'x' WHERE id = 2");

        assertMirrors(replica, "t");
        assertThat(replica.rows("t")).isEmpty();
    }

    @Test
    void anIgnoredInsertLogsNothingAndLeavesFewSuspects() {
        database.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, code INT UNIQUE);" + series(500)
                + "INSERT INTO t SELECT i, i FROM series");
        Replica replica = capture("t");

        database.execute("INSERT OR IGNORE INTO t (code) SELECT code FROM t");

        assertThat(replica.sync()).isEmpty();
        String suspects = database.rows("SELECT name FROM sqlite_master WHERE name LIKE '%suspects%'")
                .get(0);
        assertThat(database.rows("SELECT * FROM " + suspects)).hasSizeLessThan(20);
    }

    @Test
    void anIndexExpressionIsNotTriedOnRowsOutsideItsIndex() {
        database.execute("""
                CREATE TABLE t (id INTEGER PRIMARY KEY, body TEXT);
                CREATE UNIQUE INDEX by_name ON t (json_extract(body, '$.name')) WHERE json_valid(body);
                INSERT INTO t VALUES (1, '{"name": "a"}')""");
        Replica replica = capture("t");

        database.execute("INSERT OR REPLACE INTO t VALUES (2, 'not json'), (3, '{\"name\":\"a\"}')");

        assertMirrors(replica, "t");
        assertThat(replica.rows("t")).hasSize(2);
    }

    @Test
    void triggersFindConflictsWithoutScanningTheTable() {
        database.execute("""
                CREATE TABLE t (id TEXT COLLATE NOCASE PRIMARY KEY, email TEXT, n INT, live INT);
                CREATE UNIQUE INDEX by_email ON t (lower(email));
                CREATE UNIQUE INDEX by_n ON t (n) WHERE live = 1;""" + series(5000) + "INSERT INTO t SELECT 'k' || i, 'e' || i, i, 1 FROM series");
        capture("t");
        Connection application = application();
        int[] thousandsOfInstructions = {0};
        Sql.run(() -> ProgressHandler.setHandler(application, 1000, new ProgressHandler() {
            @Override
            protected int progress() {
                thousandsOfInstructions[0]++;
                return 0;
            }
        }));

        TestDatabase.execute(application, """
                INSERT OR REPLACE INTO t VALUES ('K4997', 'E4998', 4999, 1);
                UPDATE t SET id = 'other' WHERE id = 'k4000';
                DELETE FROM t WHERE id = 'k4001'""");

        assertThat(thousandsOfInstructions[0]).isLessThan(4);
    }

    /** What the application can see of a statement. */
    private static List<String> outcome(Connection connection, String statement) {
        try {
            List<String> seen = new ArrayList<>(TestDatabase.rows(connection, statement + " RETURNING *"));
            seen.addAll(TestDatabase.rows(connection, "SELECT changes(), last_insert_rowid()"));
            return seen;
        } catch (DatabaseException e) {
            return List.of(e.getMessage());
        }
    }

    private static String randomWrite(Random random) {
        String policy = pick(random, "OR REPLACE", "OR REPLACE", "OR REPLACE", "OR IGNORE", "OR FAIL", "");
        String a = Integer.toString(random.nextInt(8));
        String b = pick(random, "'x'", "'X'", "'y'", "'Y'", "'z'", "'xy'", "'w'", "NULL");
        String c = pick(random, "1", "2", "3", "'4'", "5", "NULL", "NULL");
        String row = "(" + a + ", " + b + ", " + c + ")";
        return switch (random.nextInt(10)) {
            case 0, 1 -> "INSERT " + policy + " INTO t (a, b, c) VALUES " + row;
            case 2 ->
                "INSERT " + policy + " INTO t (a, b, c) VALUES " + row + ", (" + random.nextInt(8) + ", 'v', 2), "
                        + row;
            case 3 -> "INSERT INTO t (a, b, c) VALUES " + row + " ON CONFLICT DO UPDATE SET c = excluded.c";
            case 4 ->
                "INSERT " + policy + " INTO t (rowid, a, b, c) VALUES (" + random.nextInt(5) + ", " + row.substring(1);
            case 5 -> "UPDATE " + policy + " t SET b = " + b + " WHERE a = " + a;
            case 6 -> "UPDATE " + policy + " t SET c = " + c + " WHERE a >= " + a;
            case 7 -> "UPDATE " + policy + " t SET a = " + a + " WHERE b = " + b;
            case 8 -> "UPDATE " + policy + " t SET rowid = " + random.nextInt(5) + " WHERE a = " + a;
            default -> "DELETE FROM t WHERE a = " + a;
        };
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
