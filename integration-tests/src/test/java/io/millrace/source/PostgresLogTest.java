package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.agent.source.Step;
import io.millrace.agent.source.UnreadableException;
import io.millrace.proto.UserException;
import io.millrace.source.PostgresCapture.Change;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the triggers record, and how the log is consumed. */
class PostgresLogTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v text)";
    private static final String LOGGED = "SELECT count(*) FROM millrace_shop.changes";

    @AutoClose
    private final PostgresCapture capture = new PostgresCapture();

    private final TestDatabase database = capture.database;

    @Test
    void aWriterInTheReplicaRoleIsRecorded() {
        capture.start(TABLE);

        database.asSuperuser().execute("SET session_replication_role = replica; INSERT INTO t VALUES (1, 'a')");

        assertThat(capture.changes()).containsExactly("+1|a");
    }

    @Test
    void generatedColumnsAndAddedDefaultsAreInBothImages() {
        capture.start("""
                CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED);
                INSERT INTO t VALUES (1); ALTER TABLE t ADD added text DEFAULT 'old'""");

        database.execute("UPDATE t SET id = 2");

        assertThat(capture.changes()).containsExactly("-1|2|old", "+2|4|old");
        assertThat(capture.rows("t")).containsExactly("2|4|old");
    }

    @Test
    void aVirtualColumnIsLeftOutOfImagesAndRangesAlike() {
        assumeTrue(capture.majorVersion() >= 18);
        capture.start("CREATE TABLE t (twice int GENERATED ALWAYS AS (id * 2) VIRTUAL, id int PRIMARY KEY)");

        database.execute("INSERT INTO t (id) VALUES (1)");

        assertThat(capture.changes()).containsExactly("+1");
        assertThat(capture.rows("t")).containsExactly("1");
    }

    @Test
    @Timeout(60)
    void theLogGivesItsSpaceBackAfterABacklog() throws InterruptedException {
        capture.start(TABLE);
        database.execute("ALTER TABLE millrace_shop.changes SET (autovacuum_enabled = false)");
        database.execute("INSERT INTO t SELECT n, repeat('x', 4500) FROM generate_series(1, 2500) AS n");
        try (Step step = capture.open()) {
            assertThat(step.readChanges(Map.of(), PostgresCapture.PLENTY, null)).isTrue();
            capture.commit(step);
        }

        while (!database.rows("SELECT pg_relation_size('millrace_shop.changes')")
                .equals(List.of("0"))) {
            capture.source.purge(false);
            Thread.sleep(200);
        }

        database.execute("INSERT INTO t VALUES (0, 'after')");
        assertThat(capture.changes()).containsExactly("+0|after");
    }

    @Test
    void aTableWithNoColumnsStillCountsItsRows() {
        capture.start("CREATE TABLE t ()");

        database.execute("INSERT INTO t SELECT FROM generate_series(1, 2)");

        assertThat(capture.changes()).containsExactly("+", "+");
        assertThat(capture.rows("t")).hasSize(2);
    }

    @Test
    void partitionsWithTheirOwnColumnOrderGiveRowsOfTheTable() {
        capture.start("""
                CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);
                CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (0) TO (10);
                CREATE TABLE t1 (gone int, v text, id int NOT NULL) PARTITION BY RANGE (id); ALTER TABLE t1 DROP gone;
                CREATE TABLE t11 PARTITION OF t1 DEFAULT; ALTER TABLE t ATTACH PARTITION t1 DEFAULT""");

        database.execute("INSERT INTO t VALUES (1, 'moves'); UPDATE t SET id = 11");

        assertThat(capture.source.tables()).containsExactly(PostgresCapture.table("t"));
        assertThat(capture.changes()).containsExactly("+1|moves", "-1|moves", "+11|moves");
    }

    @Test
    void aDeferredKeyIsSaidToBeAndItsDeletesAreWholeRows() {
        capture.start(
                "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");

        database.execute("UPDATE t SET id = 3 - id");

        assertThat(capture.describe("t").shape().keyDeferred()).isTrue();
        assertThat(capture.changes()).containsExactly("-1|a", "+2|a", "-2|b", "+1|b");
    }

    @Test
    void imagesCancelThoughTheApplicationsTriggerRunsFirst() {
        capture.start(TABLE + """
                ; CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN UPDATE t SET v = 'stamped'; RETURN NULL; END$$;
                CREATE TRIGGER a_stamp AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp()""");

        database.execute("INSERT INTO t VALUES (1, 'stale')");

        assertThat(capture.changes()).containsExactly("-1|stale", "+1|stamped", "+1|stale");
    }

    @Test
    void aColumnWithNoBinaryFormFailsNoWriteAndIsThenRecordedAsText() {
        capture.start(TABLE);

        database.execute("CREATE EXTENSION seg; ALTER TABLE t ADD s seg; INSERT INTO t VALUES (1, 'a', '1 .. 2')");

        assertThat(capture.changes()).isEmpty();
        assertThat(capture.losses).containsExactly("t: a row was too large, or the trigger could not record it");
        assertThat(capture.describe("t").recording()).isFalse();
        capture.install();
        database.execute("DELETE FROM t");
        assertThat(capture.changes()).containsExactly("-1|a|1 .. 2");
    }

    @Test
    void anImageOfOtherColumnsIsLostRatherThanMisread() {
        capture.start(TABLE + "; CREATE TABLE u (a inet, n int)");

        database.execute("""
                INSERT INTO t VALUES (1, 'four'); ALTER TABLE t DROP v, ADD n int;
                INSERT INTO u VALUES ('::1', 1); ALTER TABLE u DROP n""");

        assertThat(capture.changes()).isEmpty();
        assertThat(capture.losses).hasSize(2).allMatch(loss -> loss.endsWith("had other columns"));
    }

    @Test
    void aLabelRenamedUnderAnOpenTransactionIsLost() throws SQLException {
        capture.start("CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (m mood); CREATE TABLE u (m mood[])");
        try (Connection writer = database.connect()) {
            TestDatabase.execute(writer, "BEGIN; INSERT INTO t VALUES ('sad'); INSERT INTO u VALUES ('{NULL,sad}')");
            database.execute("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
            capture.changes();
            TestDatabase.execute(writer, "COMMIT");
        }

        assertThat(capture.changes()).isEmpty();
        assertThat(capture.losses).hasSize(2).allMatch(loss -> loss.contains("renamed"));
    }

    @Test
    void aCastToTextIsNeverRunWithTheAgentsRights() {
        capture.start("CREATE TABLE t (a inet)");

        database.execute("""
                CREATE FUNCTION show(t) RETURNS text LANGUAGE sql AS 'SELECT ''(::2)'''; CREATE CAST (t AS text) WITH FUNCTION show(t);
                INSERT INTO t VALUES ('::1')""");

        assertThat(capture.changes()).containsExactly("+::1");
    }

    @Test
    void smallStepsBesideLateCommitsAndReusedPagesGiveEachChangeOnce() throws SQLException {
        capture.start(TABLE);
        Random random = new Random(11);
        List<Change> changes = new ArrayList<>();
        String insert = "INSERT INTO t SELECT nextval('ids'), repeat('x', 300) FROM generate_series(1, %d)";
        database.execute("CREATE SEQUENCE ids; " + insert.formatted(500));
        int closed = 0;

        try (Connection late = database.connect();
                Connection prompt = database.connect()) {
            late.setAutoCommit(false);
            for (int round = 0; round < 120; round++) {
                TestDatabase.execute(random.nextBoolean() ? late : prompt, insert.formatted(random.nextInt(30)));
                switch (random.nextInt(8)) {
                    case 0 -> late.commit();
                    case 1 -> capture.source.purge(true);
                    case 2 -> TestDatabase.execute(prompt, "VACUUM (TRUNCATE false) millrace_shop.changes");
                    case 3 -> assertThat(capture.source.resume(capture.mark)).isTrue();
                    default -> {}
                }
                if (capture.step(1 + random.nextInt(20_000), changes)) {
                    closed++;
                    assertThat(TestDatabase.rows(prompt, "SELECT count(*) FROM t"))
                            .containsExactly(Integer.toString(changes.size()));
                }
            }
            late.commit();
        }
        changes.addAll(capture.cut(5000));
        capture.source.purge(true);

        assertThat(closed).isBetween(10, 110);
        assertThat(changes.stream().map(change -> change.row().text()).sorted().toList())
                .isEqualTo(database.rows("TABLE t").stream().sorted().toList());
        assertThat(database.rows(LOGGED)).containsExactly("0");
    }

    @Test
    void aWriterThatStraddlesAPurgeIsNotLost() throws SQLException {
        capture.start(TABLE);
        try (Connection writer = database.connect()) {
            TestDatabase.execute(
                    writer, "BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT s; INSERT INTO t VALUES (1, 'late')");
            database.execute("INSERT INTO t VALUES (2, 'prompt')");
            assertThat(capture.changes()).containsExactly("+2|prompt");
            capture.source.purge(true);
            assertThat(capture.source.hasChanges()).isFalse();
            TestDatabase.execute(writer, "INSERT INTO t VALUES (3, 'later'); COMMIT");
        }

        assertThat(capture.source.hasChanges()).isTrue();
        assertThat(capture.changes()).containsExactly("+1|late", "+3|later");
    }

    @Test
    void anIdleAgentTakesNoTransactionId() {
        try (PostgresServer quiet = PostgresServer.start("fsync=off", "autovacuum=off");
                PostgresCapture idle = new PostgresCapture(quiet.newDatabase())) {
            idle.start(TABLE);
            List<String> before = idle.database.rows("SELECT pg_current_snapshot()");

            idle.install();
            assertThat(idle.source.resume(idle.mark)).isTrue();
            assertThat(idle.source.hasChanges()).isFalse();
            assertThat(idle.rows("t")).isEmpty();
            idle.source.purge(true);

            assertThat(idle.database.rows("SELECT pg_current_snapshot()")).isEqualTo(before);
        }
    }

    @Test
    void aTruncatedLogIsNoticed() {
        capture.start(TABLE);

        database.execute("INSERT INTO t VALUES (1, 'a'); TRUNCATE millrace_shop.changes");

        assertThatThrownBy(capture::open).isInstanceOf(UserException.class).hasMessageContaining("truncated");
        assertThat(capture.source.resume(capture.mark)).isFalse();
    }

    @Test
    void aRestoredDumpIsAnotherSource(@TempDir Path folder) throws IOException {
        capture.start(TABLE);
        database.execute("INSERT INTO t VALUES (1, 'a')");
        Path dump = Files.writeString(folder.resolve("dump.sql"), database.run("pg_dump", "--no-owner"));
        TestDatabase copy = PostgresServer.shared().newDatabase();
        copy.psql(dump);

        try (PostgresCapture restored = new PostgresCapture(copy)) {
            assertThat(restored.source.resume(capture.mark)).isFalse();
            restored.start();
            copy.execute("INSERT INTO t VALUES (2, 'b')");

            assertThat(restored.changes()).containsExactly("+2|b");
            assertThat(restored.describe("t").shape().lineage())
                    .isNotEqualTo(capture.describe("t").shape().lineage());
        }
    }

    @Test
    void aFailingSinkLeavesTheSourceAbleToResume() {
        capture.start(TABLE);
        database.execute("INSERT INTO t SELECT generate_series(1, 100)");

        try (Step step = capture.open()) {
            assertThatThrownBy(() -> capture.readChanges(step, null, PostgresCapture.PLENTY, List.of()))
                    .isInstanceOf(UnsupportedOperationException.class);
        }

        assertThat(capture.source.resume(capture.mark)).isTrue();
        assertThat(capture.changes()).hasSize(100);
    }

    @Test
    void moneyDoesNotFollowTheWritersLocale() throws Exception {
        assumeTrue(
                PostgresServer.canStartLocal() && Files.exists(Path.of("/usr/share/i18n/locales/de_DE")),
                "it compiles a locale for a server of its own");
        try (PostgresServer server = PostgresServer.startLocal("fsync=off")) {
            server.addLocale("de_DE");
            TestDatabase shop = server.newDatabase();
            try (PostgresCapture other = new PostgresCapture(shop)) {
                other.start("CREATE TABLE t (id int PRIMARY KEY, price money)");

                shop.execute("SET lc_monetary = 'de_DE.UTF-8'; INSERT INTO t VALUES (1, '1.234,50')");

                assertThat(other.changes()).containsExactly("+1|1234.50");
            }
        }
    }

    @Test
    void aDatabaseInAnotherEncodingGivesUnicode() {
        String name = database.name() + "_windows";
        database.asSuperuser()
                .execute("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING 'WIN1252' LOCALE 'C' OWNER "
                        + database.user());
        TestDatabase windows = database.sibling(name);

        try (PostgresCapture other = new PostgresCapture(windows)) {
            other.start("CREATE TABLE t (v text PRIMARY KEY, a varchar[]); CREATE TABLE \"é\" (v text, a inet)");
            windows.execute("INSERT INTO t VALUES ('€', '{é}'), ('ü', NULL); INSERT INTO \"é\" VALUES ('€', '::1')");

            assertThat(other.changes()).containsExactly("+€|{\"é\"}", "+ü|NULL", "+€|::1");
            assertThat(other.read("t", 1)).hasSize(2);
            assertThat(other.rows("é")).containsExactly("€|::1");

            windows.execute("INSERT INTO t VALUES (chr(129))");

            assertThat(other.changes()).isEmpty();
            assertThat(other.losses).hasSize(1);
            assertThatThrownBy(() -> other.rows("t"))
                    .isInstanceOf(UnreadableException.class)
                    .hasMessageContainingAll("table t", "0x81");
        }
    }
}
