package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Step;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.shape.TableName;
import io.millrace.testing.PostgresServer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no trigger sees shows in the fingerprint. */
class PostgresFingerprintTest {
    private static final String TABLES = """
            CREATE TYPE mood AS ENUM ('sad'); CREATE TYPE inner_mood AS ENUM ('calm'); CREATE TYPE pair AS (m inner_mood[]);
            CREATE TABLE t (id int PRIMARY KEY, v varchar(9), m mood, p pair) PARTITION BY RANGE (id);
            CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (0) TO (10);
            CREATE TABLE other (id int);
            INSERT INTO t VALUES (1, 'a', 'sad', ROW('{calm}'))""";

    @AutoClose
    private final PostgresCapture capture = new PostgresCapture();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE t",
                "TRUNCATE t0",
                "ALTER TABLE t DETACH PARTITION t0",
                "ALTER TABLE t DETACH PARTITION t0 CONCURRENTLY",
                "ALTER TABLE t DETACH PARTITION t0; DELETE FROM t0; ALTER TABLE t ATTACH PARTITION t0 DEFAULT",
                "CREATE TABLE t1 (LIKE t); INSERT INTO t1 VALUES (11); ALTER TABLE t ATTACH PARTITION t1 DEFAULT",
                "ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'",
                "ALTER TYPE inner_mood RENAME VALUE 'calm' TO 'still'",
                "ALTER TYPE pair ADD ATTRIBUTE n int",
                "ALTER TABLE t ALTER v TYPE varchar(9) USING upper(v)",
                "ALTER TABLE t ALTER v TYPE text COLLATE \"POSIX\"",
                "ALTER TABLE t ADD n int DEFAULT 7",
                "ALTER TABLE t ADD n int; ALTER TABLE t DROP n",
                "ALTER TABLE t DROP v, ADD v varchar(9)",
                "ALTER TABLE t RENAME v TO w",
                "ALTER TABLE t DROP CONSTRAINT t_pkey",
                "ALTER TABLE t0 DISABLE TRIGGER USER; DELETE FROM t; ALTER TABLE t0 ENABLE TRIGGER USER",
                "DROP FUNCTION millrace_shop.record_text CASCADE",
                "CREATE OR REPLACE FUNCTION millrace_shop.record_text() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
            })
    void changesWith(String statement) {
        capture.start(TABLES);
        Fingerprint before = capture.describe("t").fingerprint();

        capture.database.execute(statement);

        assertThat(capture.describe("t").fingerprint()).isNotEqualTo(before);
        capture.install();
        assertThat(capture.describe("t").recording()).isTrue();
    }

    @Test
    void staysThroughUpkeepAndRestarts() {
        capture.start(TABLES);
        Fingerprint before = capture.describe("t").fingerprint();

        for (String statement : List.of(
                "VACUUM FREEZE",
                "ANALYZE",
                "GRANT SELECT, UPDATE (v) ON t TO PUBLIC",
                "CREATE INDEX ON t (v)",
                "REINDEX TABLE t0",
                "ALTER TABLE t ALTER v SET DEFAULT 'x', ALTER v SET NOT NULL, ADD CHECK (id > 0)",
                "TRUNCATE other")) {
            capture.database.execute(statement);
            capture.start();
            assertThat(capture.describe("t").fingerprint()).as(statement).isEqualTo(before);
        }
    }

    @Test
    void changesWhenATriggerIsSwitchedOffAndFullyOnAgain() {
        capture.start("CREATE TABLE t (id int)");
        Fingerprint before = capture.describe("t").fingerprint();

        capture.database.execute(
                "ALTER TABLE t DISABLE TRIGGER millrace_shop; ALTER TABLE t ENABLE ALWAYS TRIGGER millrace_shop");

        assertThat(capture.describe("t").recording()).isTrue();
        assertThat(capture.describe("t").fingerprint()).isNotEqualTo(before);
    }

    @Test
    void aTruncationAfterTheSnapshotBelongsToTheNextStep() {
        capture.start("CREATE TABLE t (id int)");
        Fingerprint before = capture.describe("t").fingerprint();
        List<TableName> tables = List.of(PostgresCapture.table("t"));

        try (Step step = capture.source.open(tables, Set.of())) {
            capture.database.execute("TRUNCATE t");
            assertThat(step.tables().get(tables.get(0)).fingerprint()).isEqualTo(before);
        }

        assertThat(capture.describe("t").fingerprint()).isNotEqualTo(before);
    }

    @Test
    void changesWhenACrashEmptiesAnUnloggedTable() throws InterruptedException {
        try (PostgresServer server = PostgresServer.start("fsync=off");
                PostgresCapture crashing = new PostgresCapture(server.newDatabase())) {
            crashing.start("CREATE UNLOGGED TABLE scratch (id int); CREATE TABLE t (id int)");
            crashing.database.execute("INSERT INTO scratch VALUES (1)");
            assertThat(crashing.changes()).containsExactly("+1");
            Fingerprint unlogged = crashing.describe("scratch").fingerprint();
            Fingerprint logged = crashing.describe("t").fingerprint();

            String backend =
                    "DO $$ BEGIN EXECUTE format('COPY (SELECT) TO PROGRAM ''kill -9 %s''', pg_backend_pid()); END $$";
            assertThatThrownBy(() -> crashing.database.asSuperuser().execute(backend))
                    .isInstanceOf(DatabaseException.class);
            while (!hasRecovered(crashing)) {
                Thread.sleep(100);
            }

            assertThat(crashing.describe("scratch").fingerprint()).isNotEqualTo(unlogged);
            assertThat(crashing.describe("t").fingerprint()).isEqualTo(logged);
            assertThat(crashing.changes()).isEmpty();
        }
    }

    private static boolean hasRecovered(PostgresCapture crashed) {
        try {
            boolean emptied = crashed.database.rows("TABLE scratch").isEmpty();
            assertThat(crashed.source.resume(crashed.mark)).isTrue();
            return emptied;
        } catch (DatabaseException e) {
            return false;
        }
    }
}
