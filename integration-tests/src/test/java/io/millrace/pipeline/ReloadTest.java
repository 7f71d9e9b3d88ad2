package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever capture cannot see is mended by a reload, which changes only what differs. */
class ReloadTest extends PipelineTest {
    private static final String VERSIONS = "SELECT id, v, is_current FROM src.t__history ORDER BY id, valid_from";

    @BeforeEach
    void loadTwoRows() {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        rig.history("src.t");
        rig.sync();
    }

    @Test
    void aTruncationDeletesRowsAndClosesTheirVersions() {
        commit("TRUNCATE t", "INSERT INTO t VALUES (2, 'b'), (3, 'c')");
        expectVerified();
        expect(VERSIONS, "1|a|f", "2|b|f", "2|b|t", "3|c|t");
    }

    @Test
    void aLostBufferCostsOnlyAReload() throws IOException {
        Files.move(rig.agentFolder(), folder.resolve("lost"));
        commit("UPDATE t SET v = 'z' WHERE id = 2");
        expectVerified();
        expect(VERSIONS, "1|a|t", "2|b|f", "2|z|t");
        expect("SELECT detail FROM millrace.events WHERE kind = 'reload'", "the agent's buffer was new or lost");
    }

    @Test
    void aNewWarehouseGetsEverything() {
        rig.warehouse = engine.newWarehouse(folder);
        expectVerified();
        expect("SELECT id, v FROM src.t ORDER BY id", "1|a", "2|b");
    }

    @Test
    void changesMadeWhileTriggersWereOffAreFound() {
        commit("ALTER TABLE t DISABLE TRIGGER USER", "DELETE FROM t WHERE id = 1");
        expectVerified();
        expect(VERSIONS, "1|a|f", "2|b|t");
    }

    @Test
    void columnsAreAddedRenamedWidenedAndKeptWhenDropped() {
        commit("ALTER TABLE t ADD n int DEFAULT 5, ADD gone text DEFAULT 'x', ADD code text DEFAULT '7'");
        rig.sync();
        commit(
                "ALTER TABLE t RENAME v TO label; ALTER TABLE t ALTER n TYPE bigint, DROP gone, ALTER code DROP DEFAULT, ALTER code TYPE int USING code::int",
                "UPDATE t SET n = 9000000000 WHERE id = 1");
        expectVerified();
        expect("SELECT id, label, n, gone, code + 1 FROM src.t ORDER BY id", "1|a|9000000000|NULL|8", "2|b|5|NULL|8");
        expect("SELECT DISTINCT gone, code_old FROM src.t__history WHERE gone IS NOT NULL", "x|7");
    }

    @Test
    void aTableCanLoseItsKeyAndGainAnother() {
        commit("ALTER TABLE t DROP CONSTRAINT t_pkey", "INSERT INTO t VALUES (1, 'c')");
        expectVerified();
        commit("ALTER TABLE t ADD PRIMARY KEY (v)");
        expectVerified();
        commit("UPDATE t SET id = 7 WHERE v = 'c'");
        expectVerified();
        expect("SELECT id, v FROM src.t__history WHERE is_current ORDER BY v", "1|a", "2|b", "7|c");
    }

    @Test
    void aNewTableAppearsAndADroppedOneStays() {
        rig.catchUp();
        commit("DROP TABLE t; CREATE TABLE fresh AS SELECT 1 AS n");
        assertThat(rig.status().getSources(0).getTablesList())
                .extracting(table -> table.getName() + " " + table.getState())
                .containsExactly("src.fresh STATE_CURRENT", "src.t STATE_DEPARTED");
        expect("SELECT count(*) FROM src.t", "2");
        expect("SELECT n FROM src.fresh", "1");
    }

    @Test
    void versionsMadeBeforeATruncationOrAnAddedColumnAreKept() {
        commit(
                "UPDATE t SET v = 'a2' WHERE id = 1",
                "UPDATE t SET v = 'a3' WHERE id = 1",
                "ALTER TABLE t ADD n int",
                "UPDATE t SET n = 1 WHERE id = 2");
        rig.sync();
        commit("INSERT INTO t VALUES (3, 'brief')", "TRUNCATE t");
        expectVerified();
        expect(
                "SELECT id, v, n FROM src.t__history WHERE NOT is_current ORDER BY id, valid_from",
                "1|a|NULL",
                "1|a2|NULL",
                "1|a3|NULL",
                "2|b|NULL",
                "2|b|1",
                "3|brief|NULL");
    }

    @Test
    void aValueLoggedUnderADroppedColumnNeverAppearsUnderAnother() {
        commit(
                "ALTER TABLE t ADD secret text",
                "UPDATE t SET secret = 'hush'",
                "ALTER TABLE t DROP secret, ADD note text");
        expectVerified();
        expect("SELECT count(note) FROM src.t__history", "0");
    }
}
