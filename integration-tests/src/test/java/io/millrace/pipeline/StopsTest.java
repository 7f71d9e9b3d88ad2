package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One stopped table never stops the rest, and loses nothing while it waits. */
class StopsTest extends PipelineTest {
    private static final String VERSIONS = "SELECT id, v FROM src.t__history ORDER BY id, valid_from";

    @BeforeEach
    void loadTwoTables() {
        commit("""
                CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a');
                CREATE TABLE other (id int PRIMARY KEY)""");
        rig.history("'src.*'");
        rig.sync();
    }

    @Test
    void aTableThatTheWarehouseRefusesCatchesUpWithEveryVersion() {
        rig.warehouse.execute("ALTER TABLE src.t RENAME TO hidden");
        commit("UPDATE t SET v = 'b'; SELECT pg_sleep(0.01); INSERT INTO other VALUES (1)");
        assertThat(rig.stoppedTables()).singleElement().asString().startsWith("src.t: Cannot load t");
        commit(
                "UPDATE t SET v = 'c'",
                "ALTER TABLE t ADD n int",
                "INSERT INTO t VALUES (2, 'd', 4); INSERT INTO other VALUES (2)");
        rig.sync();
        expect("SELECT count(*) FROM src.other", "2");
        expect("SELECT table_name, state FROM millrace.freshness ORDER BY 1", "other|current", "t|stopped");

        rig.warehouse.execute("ALTER TABLE src.hidden RENAME TO t");
        expectVerified();
        expect(VERSIONS, "1|a", "1|b", "1|c", "2|d");
        expect("SELECT count(*) FROM src.t__history t JOIN src.other__history o USING (valid_from)", "2");
        expect("SELECT count(*) FROM millrace.parked", "0");
        expect(
                "SELECT kind FROM millrace.events WHERE kind IN ('stopped', 'resumed') ORDER BY happened_at",
                "stopped",
                "resumed");
    }

    @Test
    void aViewOnAColumnThatMustWidenHoldsUpOnlyItsTable() {
        rig.warehouse.execute("CREATE VIEW src.report AS SELECT id FROM src.t");
        commit(
                "ALTER TABLE t ALTER id TYPE bigint",
                "INSERT INTO t VALUES (5000000000, 'b'); INSERT INTO other VALUES (1)");
        if (engine == Engine.POSTGRESQL) {
            assertThat(rig.stoppedTables()).singleElement().asString().contains("a view uses that column");
            expect("SELECT id FROM src.other", "1");
            rig.warehouse.execute("DROP VIEW src.report");
            await("the table to catch up", () -> rig.stoppedTables().isEmpty());
        }
        expectVerified();
        expect(VERSIONS, "1|a", "5000000000|b");
    }

    @Test
    void aViewDoesNotKeepTextFromGrowing() {
        commit("ALTER TABLE t ADD code varchar(20)");
        rig.sync();
        rig.warehouse.execute("CREATE VIEW src.report AS SELECT code FROM src.t");
        commit("ALTER TABLE t ALTER code TYPE varchar(40)", "UPDATE t SET code = repeat('x', 40)");
        expectVerified();
        expect("SELECT length(code) FROM src.report", "40");
    }

    @Test
    void aReaderThatKeepsAMirrorFromBeingAlteredHoldsUpOnlyItsTable() throws SQLException {
        assumeTrue(engine == Engine.POSTGRESQL, "DuckDB's readers hold no locks");
        try (Connection reader = rig.warehouse.connect()) {
            TestDatabase.execute(reader, "BEGIN; TABLE src.t");
            commit("ALTER TABLE t ADD n int", "UPDATE t SET v = 'b'; INSERT INTO other VALUES (1)");
            assertThat(rig.stoppedTables()).singleElement().asString().contains("a reader's transaction");
            expect("SELECT id FROM src.other", "1");
        }
        rig.close();
        expectVerified();
        expect(VERSIONS, "1|a", "1|b");
    }

    @Test
    void aUsersDeferredConstraintHoldsUpOnlyItsTable() {
        assumeTrue(engine == Engine.POSTGRESQL, "DuckDB defers none");
        rig.warehouse.execute(
                "CREATE TABLE known (id int PRIMARY KEY); ALTER TABLE src.other ADD FOREIGN KEY (id) REFERENCES known DEFERRABLE INITIALLY DEFERRED");
        commit("UPDATE t SET v = 'b'; INSERT INTO other VALUES (1)");
        assertThat(rig.stoppedTables()).singleElement().asString().contains("src.other", "foreign key");
        expect("SELECT v FROM src.t", "b");
    }

    @Test
    void aDroppedMirrorComesBackWithResyncAndKeepsItsHistory() {
        commit("UPDATE t SET v = 'b'");
        rig.sync();
        rig.warehouse.execute("DROP TABLE src.t");
        assertThat(rig.differences()).singleElement().asString().contains("millrace resync src.t");
        commit("UPDATE t SET v = 'c'");
        assertThat(rig.stoppedTables()).hasSize(1);
        rig.resync("t");
        expectVerified();
        expect(VERSIONS, "1|a", "1|b", "1|c");
    }

    @Test
    void aRowPastTheLimitIsNamed() {
        assumeTrue(engine == Engine.POSTGRESQL, "it never reaches the warehouse");
        commit("INSERT INTO t VALUES (7, repeat('x', 257 << 20)); INSERT INTO other VALUES (1)");
        assertThat(rig.stoppedTables()).singleElement().asString().contains("the row id=7 of t", "256 MB");
        expect("SELECT id FROM src.other", "1");
        commit("UPDATE t SET v = 'small' WHERE id = 7");
        expectVerified();
        assertThat(rig.stoppedTables()).isEmpty();
    }

    @Test
    void aNewTableThatTheAgentMayNotReadIsNamedUntilItMay() throws IOException {
        rig.source.asSuperuser().execute("CREATE TABLE theirs (id int PRIMARY KEY); INSERT INTO theirs VALUES (1)");
        commit("INSERT INTO other VALUES (1)");
        assertThat(rig.stoppedTables()).singleElement().asString().contains("src.theirs", "permission denied");
        expect("SELECT id FROM src.other", "1");
        rig.close();
        Files.move(rig.agentFolder(), folder.resolve("lost"));
        commit("INSERT INTO other VALUES (2)");
        assertThat(rig.differences()).singleElement().asString().contains("src.theirs", "permission denied");
        rig.source.asSuperuser().execute("ALTER TABLE theirs OWNER TO " + rig.source.user());
        assertThat(rig.stoppedTables()).isEmpty();
        expect("SELECT id FROM src.theirs", "1");
    }

    @Test
    void aTableThatAMigrationHasLockedHoldsUpNoOther() throws SQLException {
        commit("TRUNCATE t");
        try (Connection migration = rig.source.connect()) {
            TestDatabase.execute(migration, "BEGIN; LOCK t");
            rig.follow();
            commit("INSERT INTO other VALUES (1)");
            await("the other table", () -> rig.rows("SELECT id FROM src.other").size() == 1);
            expect("SELECT state FROM millrace.freshness WHERE table_name = 't'", "loading");
        }
        expectVerified();
    }
}
