package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is restored, damaged or let overflow is noticed, reloaded and recorded, and history and keys outlast it. */
class HealingTest extends PipelineTest {
    private static final String CAUSES = "SELECT DISTINCT detail FROM millrace.events WHERE kind = 'reload'";
    private static final String MEMBERS = "SELECT t_key, id, v FROM dw.dim_t WHERE id < 10 ORDER BY t_key";

    @BeforeEach
    void loadADimension() {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        rig.config = "models: {dim_t: {kind: dimension, from: src.t}}\n";
        rig.maxBacklog = 1 << 20;
        rig.sync();
    }

    @Test
    void withNoAgentTheChangeTableStopsAtItsBoundAndTheApplicationGoesOn() throws SQLException {
        commit("UPDATE t SET v = 'early' WHERE id = 1");
        try (Connection writer = rig.source.connect()) {
            TestDatabase.execute(writer, "CREATE TEMPORARY SEQUENCE own START 42; SELECT nextval('own')");
            TestDatabase.execute(writer, """
                    UPDATE t SET v = 'never committed' WHERE id = 1;
                    INSERT INTO t SELECT n, repeat(md5(n::text), n % 50 * 8) FROM generate_series(10, 3000) n;
                    UPDATE t SET v = 'early' WHERE id = 1""");
            assertThat(TestDatabase.rows(writer, "SELECT lastval()")).containsExactly("42");
        }
        commit("UPDATE t SET v = 'late' WHERE id = 1");
        assertThat(rig.source.rows("SELECT pg_table_size('millrace_src.changes') < 1200000"))
                .containsExactly("t");
        expectVerified();
        expect("SELECT v FROM dw.dim_t WHERE id = 1 ORDER BY valid_from", "a", "early", "late");
        expect(CAUSES, "the change table passed max_backlog, so changes were not recorded");
    }

    @Test
    void aReloadWaitsForATransactionWhoseChangeWasLeftOut() throws SQLException {
        commit("INSERT INTO t SELECT n, 'filler' FROM generate_series(10, 20000) n");
        try (Connection slow = rig.source.connect()) {
            TestDatabase.execute(slow, "BEGIN; UPDATE t SET v = 'slow' WHERE id = 2");
            rig.follow();
            await(
                    "the table to stop",
                    () -> rig.rows("SELECT 1 FROM millrace.stops").size() == 1);
            expect("SELECT state FROM millrace.freshness WHERE table_name = 't'", "stopped");
            expect(CAUSES);
            TestDatabase.execute(slow, "COMMIT");
        }
        expectVerified();
        expect("SELECT v FROM src.t WHERE id = 2", "slow");
    }

    @Test
    void aDamagedBufferIsReplaced() throws IOException {
        try (Stream<Path> files = Files.list(rig.agentFolder().resolve("buffer"))) {
            for (Path file : files.filter(name -> name.getFileName().toString().startsWith("MANIFEST"))
                    .toList()) {
                Files.writeString(file, "x".repeat(200));
            }
        }
        commit("UPDATE t SET v = 'z' WHERE id = 2");
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b", "3|2|z");
        expect(CAUSES, "the agent's buffer was damaged");
    }

    @Test
    void aCloneOfAnOldBufferTakesNothingBack() throws IOException {
        Path clone = copy(rig.agentFolder(), folder.resolve("clone"));
        commit("UPDATE t SET v = 'y' WHERE id = 2");
        rig.sync();
        Files.move(rig.agentFolder(), folder.resolve("original"));
        Files.move(clone, rig.agentFolder());
        commit("UPDATE t SET v = 'z' WHERE id = 2");
        expectVerified();
        expect("SELECT v FROM dw.dim_t WHERE id = 2 ORDER BY valid_from", "b", "y", "z");
        assertThat(rig.rows(CAUSES)).singleElement().asString().contains("cloned");
    }

    @Test
    void aRestoredWarehouseCatchesUpAndKeepsItsKeys() throws IOException {
        TestDatabase backup = engine.backUp(rig.warehouse, folder);
        commit("UPDATE t SET v = 'y' WHERE id = 2");
        rig.sync();
        rig.warehouse = backup;
        commit("DELETE FROM t WHERE id = 1");
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b", "3|2|y");
        expect(CAUSES, "the warehouse was restored");
    }

    @Test
    void aRepairAddsNoVersionAndChangesNoKey() {
        rig.warehouse.execute("UPDATE src.t SET v = 'edited' WHERE id = 1; UPDATE src.t SET id = 9 WHERE id = 2");
        assertThat(rig.differences())
                .singleElement()
                .asString()
                .contains("different: id=1", "missing: id=2", "extra: id=9");
        rig.resync("src.t");
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b");
        expect("SELECT id, v, is_current FROM src.t__history ORDER BY 1", "1|a|t", "2|b|t");
    }

    @Test
    void aRepairRemovesRowsWithNoKeyOrWithAnothersKey() {
        rig.warehouse.execute("INSERT INTO src.t (v) VALUES ('keyless')"
                + (engine == Engine.DUCKDB ? "; INSERT INTO src.t (id, v) VALUES (1, 'twin')" : ""));
        assertThat(rig.differences()).hasSize(1);
        rig.resync("t");
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b");
    }

    @Test
    void aWarehouseThatIsEmptiedUnderARunningCollectorIsFilledAgain() {
        assumeTrue(engine == Engine.POSTGRESQL, "one process holds a DuckDB file");
        rig.catchUp();
        rig.warehouse.execute("DROP SCHEMA millrace, src, dw CASCADE");
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b");
    }

    @Test
    void verifyNoticesValuesThatChangedPlaces() {
        rig.warehouse.execute("UPDATE src.t SET v = CASE v WHEN 'a' THEN 'b' ELSE 'a' END");
        assertThat(rig.differences()).singleElement().asString().contains("2 different");
    }

    @Test
    void aPauseOutlastsARestartAndLosesNoVersion() {
        rig.catchUp();
        rig.pause(true);
        commit("UPDATE t SET v = 'x' WHERE id = 2", "UPDATE t SET v = 'y' WHERE id = 2");
        assertThatThrownBy(rig::sync).hasMessageContaining("millrace resume");
        assertThatThrownBy(rig::catchUp).hasMessageContaining("paused");
        expect("SELECT v FROM src.t WHERE id = 2", "b");
        rig.pause(false);
        expectVerified();
        expect(MEMBERS, "1|1|a", "2|2|b", "3|2|x", "4|2|y");
    }

    @Test
    void eachReloadNamesItsCauseAndARenamedTableItsNewName() {
        for (String change : List.of(
                "TRUNCATE t",
                "ALTER TABLE t ADD n int",
                "DROP TRIGGER millrace_src ON t",
                "DROP TABLE t; CREATE TABLE t (id int PRIMARY KEY, v text, n int)")) {
            commit(change);
            rig.catchUp();
        }
        expect(
                "SELECT detail FROM millrace.events WHERE kind = 'reload' ORDER BY happened_at",
                "it was truncated or rewritten",
                "its columns, their types or its key changed",
                "its triggers were dropped, switched off or replaced",
                "it was replaced by another table of its name");
        rig.close();
        commit("ALTER TABLE t RENAME TO u", "INSERT INTO u VALUES (5)");
        expectVerified();
        expect("SELECT id FROM src.u", "5");
        expect(
                "SELECT detail FROM millrace.events WHERE kind = 'departed'",
                "it was renamed to u, which has a mirror of its own");
    }

    @Test
    void verifyRaisesNoAlarmWhileBothSidesAreWrittenTo() throws Exception {
        rig.maxBacklog = 1 << 30;
        rig.catchUp();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int n = 10; !done.get(); n++) {
                commit(
                        "INSERT INTO t VALUES (%1$s, 'new'); UPDATE t SET v = '%1$s' WHERE id = 1; DELETE FROM t WHERE id = %1$s - 5"
                                .formatted(n));
            }
        });
        try {
            for (int round = 0; round < 8; round++) {
                expectVerified();
            }
        } finally {
            done.set(true);
        }
        writer.get();
        assertThat(rig.rows("SELECT 1 FROM millrace.loads")).hasSizeGreaterThan(8);
    }

    private static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file :
                    files.filter(name -> !name.toString().endsWith(".so")).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
        return to;
    }
}
