package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.agent.AgentConfig;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MirrorTest extends PipelineTest {
    @Test
    void keysThatChangeOrSwapEndWhereTheSourceHasThem() {
        commit(
                "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (5, 'c')");
        rig.sync();
        commit("UPDATE t SET id = 3 - id WHERE id < 3", "UPDATE t SET id = 6 WHERE id = 5");
        rig.sync();
        expect("SELECT id, v FROM src.t ORDER BY id", "1|b", "2|a", "6|c");
    }

    @Test
    void aDeferredInsertLoggedBeforeTheDeleteThatMakesRoomForItSurvives() throws SQLException {
        commit(
                "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, v text); INSERT INTO t VALUES (1, 'old'), (2, 'twin')");
        rig.history("src.t");
        rig.sync();
        try (Connection slow = rig.source.connect()) {
            TestDatabase.execute(slow, "BEGIN; INSERT INTO t VALUES (1, 'new'), (2, 'twin')");
            commit("DELETE FROM t");
            TestDatabase.execute(slow, "COMMIT");
        }
        commit("INSERT INTO t VALUES (3, 'brief')", "DELETE FROM t WHERE id = 3");
        rig.sync();
        expect("SELECT id, v FROM src.t ORDER BY id", "1|new", "2|twin");
        expect(
                "SELECT id, v, is_current FROM src.t__history ORDER BY id, valid_from",
                "1|old|f",
                "1|new|t",
                "2|twin|t",
                "3|brief|f");
    }

    @Test
    void aBagLosesOnlyAsManyCopiesAsWereDeleted() {
        commit("CREATE TABLE bag (v text); INSERT INTO bag VALUES ('a'), ('a'), ('b'), (NULL), (NULL)");
        rig.sync();
        commit(
                "DELETE FROM bag WHERE ctid IN (SELECT min(ctid) FROM bag WHERE v IS DISTINCT FROM 'b' GROUP BY v)",
                "INSERT INTO bag VALUES ('c'), ('c'), ('c')",
                "UPDATE bag SET v = 'b' WHERE ctid = (SELECT min(ctid) FROM bag WHERE v = 'c')");
        rig.sync();
        expect("SELECT v FROM src.bag ORDER BY v NULLS LAST", "a", "b", "b", "c", "c", "NULL");
        expectVerified();
    }

    @Test
    void aTransactionThatCommitsLateIsNotSkipped() throws SQLException {
        commit("CREATE TABLE t (id serial PRIMARY KEY, v text); INSERT INTO t (v) VALUES ('doomed')");
        rig.sync();
        try (Connection slow = rig.source.connect()) {
            TestDatabase.execute(slow, "BEGIN; INSERT INTO t (v) VALUES ('slow'); DELETE FROM t WHERE id = 1");
            commit("INSERT INTO t (v) VALUES ('fast')");
            rig.sync();
            expect("SELECT id, v FROM src.t ORDER BY id", "1|doomed", "3|fast");
            TestDatabase.execute(slow, "COMMIT");
        }
        rig.sync();
        expect("SELECT id, v FROM src.t ORDER BY id", "2|slow", "3|fast");
    }

    @Test
    void theApplicationsOwnTriggerCannotLeaveAStaleRow() {
        commit("""
                CREATE TABLE t (id int PRIMARY KEY, v text);
                CREATE FUNCTION amend() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    UPDATE t SET v = 'amended' WHERE id = NEW.id AND v = 'raw';
                    DELETE FROM t WHERE id = NEW.id AND v = 'fleeting';
                    RETURN NULL;
                END $$;
                CREATE TRIGGER a_first AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION amend()""");
        rig.history("src.*");
        rig.sync();
        commit("INSERT INTO t VALUES (1, 'raw'), (2, 'fleeting')");
        rig.sync();
        expect("SELECT id, v FROM src.t", "1|amended");
        expect("SELECT id, v FROM src.t__history", "1|amended");
    }

    @Test
    void oddNamesAreLowerCasedAndKeptApart() {
        String longest = "x".repeat(62);
        commit("""
                CREATE TABLE "Order" (id int PRIMARY KEY, "Qty" int, qty int, "a b?" int, "x""; --" int, valid_from int, _loaded_at int);
                CREATE TABLE "order" (id int PRIMARY KEY);
                CREATE TABLE %1$sa (id int PRIMARY KEY);
                CREATE TABLE %1$sb (id int PRIMARY KEY);
                CREATE SCHEMA "it's"; CREATE TABLE "it's".t (id int PRIMARY KEY)""".formatted(longest));
        rig.tables = List.of(new AgentConfig.TableRule("*.*", AgentConfig.Capture.TRIGGER, "the test"));
        rig.history("src.*");
        rig.sync();
        commit(
                "INSERT INTO \"Order\" VALUES (1, 2, 3, 4, 5, 6, 7); INSERT INTO %sb VALUES (9); INSERT INTO \"it's\".t VALUES (8)"
                        .formatted(longest));
        rig.sync();
        expect("SELECT qty_2, qty, \"a b?\", \"x\"\"; --\", valid_from, _loaded_at_2 FROM src.order_2", "2|3|4|5|6|7");
        expect("SELECT valid_from_2, is_current FROM src.order_2__history", "6|t");
        expect("SELECT id FROM src." + longest + "b", "9");
        expect("SELECT id FROM src.\"it's__t\"", "8");
        expectVerified();
    }

    @Test
    void everyTypeVerifiesByFirstLoadAndByTrigger() {
        String values = """
                true, -32768, 2147483647, -9223372036854775808, 'NaN', '-0', 12345678.9012, 1e-40, 'é東京🙂', 'pad', '\\x00ff',
                '0044-03-15 BC', '24:00', 'infinity', '2025-03-30 01:30:00.000001+00', '-1 mon 2 days -3 sec',
                'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1,  "b": 2}', 'null', '{{1,NULL},{3,4}}', '{"a,b",NULL,""}', 'sad',
                '10.0.0.1/8', 'fat:1 cat:2', '[2024-01-01,2025-01-01)', B'101', 12.34, '(1,2)', '12:00+05:30', '<a/>'""";
        String columns = """
                bo bool, i2 int2, i4 int4, i8 int8, f4 float4, f8 float8, n numeric(12,4), nu numeric, tx text, ch char(5), by bytea,
                d date, ti time, ts timestamp, tz timestamptz, iv interval, u uuid, j json, jb jsonb, ia int[], ta varchar[], e mood,
                ip inet, tv tsvector, r tstzrange, bi bit(3), m money, p point, tt timetz, x xml""";
        commit(
                "CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id int PRIMARY KEY, %1$s); CREATE TABLE bag (%1$s)"
                        .formatted(columns),
                "INSERT INTO t VALUES (1, %1$s); INSERT INTO bag VALUES (%1$s), (%1$s)".formatted(values));
        rig.history("src.*");
        rig.sync();
        commit("""
                DO $$ BEGIN
                SET extra_float_digits = -12; SET bytea_output = escape; SET datestyle = 'SQL, DMY';
                SET intervalstyle = sql_standard; SET timezone = 'Asia/Kolkata';
                INSERT INTO t SELECT 2, bag.* FROM bag LIMIT 1; INSERT INTO t (id) VALUES (3);
                DELETE FROM bag WHERE ctid = (SELECT min(ctid) FROM bag);
                SET datestyle = ISO;
                END $$""");
        expectVerified();
        expect(
                "SELECT id, tx, ta[1], e, n FROM src.t ORDER BY id",
                "1|é東京🙂|a,b|sad|12345678.9012",
                "2|é東京🙂|a,b|sad|12345678.9012",
                "3|NULL|NULL|NULL|NULL");
        expect("SELECT count(*) FROM src.bag", "1");
    }

    @Test
    void verifyNamesRowsThatWereEditedInTheWarehouse() {
        commit(
                "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "CREATE TABLE bag AS SELECT v FROM t");
        rig.sync();
        rig.warehouse.execute(
                "UPDATE src.t SET v = 'x' WHERE id = 1; DELETE FROM src.t WHERE id = 2; INSERT INTO src.t (id) VALUES (4); UPDATE src.bag SET v = 'x' WHERE v = 'c'");
        assertThat(rig.differences())
                .satisfiesExactly(
                        bag -> assertThat(bag).startsWith("src.bag: 0 missing, 0 extra, 1 different"),
                        keyed -> assertThat(keyed)
                                .contains(
                                        "1 missing, 1 extra, 1 different",
                                        "different: id=1",
                                        "missing: id=2",
                                        "extra: id=4"));
    }

    @Test
    void aKeyThatSomeoneAddedToTheMirrorDoesNotStopLoading() {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text)");
        rig.sync();
        rig.warehouse.execute("INSERT INTO src.t (id, v) VALUES (1, 'intruder')");
        commit("INSERT INTO t VALUES (1, 'real'), (2, 'other')");
        rig.sync();
        expect("SELECT id, v FROM src.t ORDER BY id", "1|real", "2|other");
    }

    @Test
    void aTableThatMillraceDidNotMakeIsLeftAlone() {
        commit("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        rig.warehouse.execute("CREATE SCHEMA src; CREATE TABLE src.t (mine int); INSERT INTO src.t VALUES (7)");
        assertThat(rig.differences()).singleElement().asString().contains("src.t", "Rename or drop");
        expect("SELECT * FROM src.t", "7");
        rig.close();
        rig.warehouse.execute("ALTER TABLE src.t RENAME TO mine");
        expectVerified();
        expect("SELECT id FROM src.t", "1");
    }

    @Test
    void aCutLargerThanBufferAndMemoryArrivesWhole() {
        commit(
                "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t SELECT n, 'first' FROM generate_series(1, 20000) n");
        rig.maxBuffer = 1 << 20;
        rig.collectorMemory = 6 << 20;
        rig.history("src.t");
        rig.sync();
        commit(
                "UPDATE t SET v = md5(id::text) || md5(v || id); INSERT INTO t SELECT n, md5(n::text) FROM generate_series(20001, 50000) n; UPDATE t SET v = v || '!'");
        expectVerified();
        expect("SELECT count(*), count(DISTINCT valid_from) FROM src.t__history", "70000|2");
        expect("SELECT count(*) FROM millrace.spool", "0");
    }

    @Test
    void aRowLargerThanABatchArrives() {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text)");
        rig.sync();
        commit("INSERT INTO t SELECT 1, string_agg(md5(n::text), '') FROM generate_series(1, 250000) n");
        expectVerified();
        expect("SELECT length(v) FROM src.t", "8000000");
    }
}
