package io.millrace.pipeline;

import io.millrace.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions that the agent had not read when a migration ran. */
class MigrationTest extends PipelineTest {
    private static final String VERSIONS = "SELECT id, amount FROM src.t__history ORDER BY id, valid_from";

    @ParameterizedTest(name = "beside a column of {0}")
    @ValueSource(strings = {"text", "point"})
    void outlastDroppedRenamedAndWidenedColumns(String recordedAs) {
        commit(
                "CREATE TABLE t (junk text, id int PRIMARY KEY, cost smallint, other %s); INSERT INTO t VALUES ('a,\"(', 1, 10, '(1,2)')"
                        .formatted(recordedAs));
        rig.history("src.t");
        rig.sync();
        commit(
                "UPDATE t SET cost = 11",
                "INSERT INTO t VALUES ('x', 2, NULL)",
                "DELETE FROM t WHERE id = 2",
                "ALTER TABLE t RENAME cost TO amount; ALTER TABLE t ALTER id TYPE bigint, ALTER amount TYPE int",
                "UPDATE t SET amount = 12",
                "ALTER TABLE t DROP junk",
                "UPDATE t SET amount = 100000",
                "UPDATE t SET amount = 14");
        expectVerified();
        expect(VERSIONS, "1|10", "1|11", "1|12", "1|100000", "1|14", "2|NULL");
        expect("SELECT DISTINCT CAST(other AS text) FROM src.t__history WHERE id = 1", "(1,2)");
    }

    @Test
    void thatCouldBeOfEitherShapeGiveOnlyTheirEndResult() {
        commit("CREATE TABLE t (id int PRIMARY KEY, secret int, amount int); INSERT INTO t VALUES (1, 7, 10)");
        rig.history("src.t");
        rig.sync();
        commit(
                "UPDATE t SET amount = 11",
                "ALTER TABLE t DROP secret",
                "UPDATE t SET amount = 12",
                "ALTER TABLE t ADD tier int",
                "UPDATE t SET amount = 13");
        expectVerified();
        expect(VERSIONS, "1|10", "1|12", "1|13");
        expect("SELECT count(tier) FROM src.t__history", "0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD c int; UPDATE t SET amount = 99; ALTER TABLE t DROP other; UPDATE t SET amount = 11",
                "INSERT INTO t VALUES (9, 99); ALTER TABLE t ADD c int; DELETE FROM t WHERE id = 9",
                "UPDATE t SET amount = 99; TRUNCATE t; INSERT INTO t VALUES (1, 11)",
                "UPDATE t SET amount = 99; ALTER TABLE t DISABLE TRIGGER USER; UPDATE t SET amount = 11; ALTER TABLE t ENABLE TRIGGER USER"
            })
    void neverIncludeWhatAMigrationItselfDidNotCommit(String migration) {
        commit("CREATE TABLE t (id int PRIMARY KEY, amount int, other int); INSERT INTO t VALUES (1, 10)");
        rig.history("src.t");
        rig.sync();
        commit("UPDATE t SET amount = 11", migration);
        expectVerified();
        expect(VERSIONS, "1|10", "1|11");
    }

    @Test
    void stayInOrderUnderADeferredKeyAndANarrowedDecimal() {
        commit("""
        CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, amount int); INSERT INTO t VALUES (1, 10);
        CREATE TABLE u (id int PRIMARY KEY, n numeric(12, 4)); INSERT INTO u VALUES (1, 1)""");
        rig.history("'src.*'");
        rig.sync();
        commit(
                "UPDATE t SET amount = 11",
                "ALTER TABLE t ADD c int DEFAULT 5",
                "UPDATE t SET amount = 12",
                "UPDATE t SET amount = 13");
        commit("UPDATE u SET n = 1.2345", "ALTER TABLE u ALTER n TYPE numeric(5, 2)");
        expectVerified();
        expect(VERSIONS, "1|10", "1|13");
        expect("SELECT count(*) FROM src.u__history", "2");
    }

    @Test
    void outlastAddedAndRenamedColumnsInSqlite() {
        rig = new Rig(folder, TestDatabase.sqlite(folder.resolve("source.db")), rig.warehouse);
        commit(
                "PRAGMA journal_mode = WAL; CREATE TABLE t (id INTEGER PRIMARY KEY, cost INTEGER); INSERT INTO t VALUES (1, 10)");
        rig.history("src.t");
        rig.sync();
        commit("UPDATE t SET cost = 11", "ALTER TABLE t RENAME cost TO amount", "UPDATE t SET amount = 12");
        rig.sync();
        commit("UPDATE t SET amount = 13", "ALTER TABLE t ADD tier INTEGER", "UPDATE t SET amount = 14, tier = 1");
        expectVerified();
        expect(
                "SELECT amount, tier FROM src.t__history ORDER BY valid_from",
                "10|NULL",
                "11|NULL",
                "12|NULL",
                "13|NULL",
                "14|NULL",
                "14|1");
    }
}
