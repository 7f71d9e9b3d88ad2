package io.millrace.source.sqlite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.proto.UserException;
import io.millrace.proto.shape.TableName;
import io.millrace.source.Replica;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.Collation;
import org.sqlite.Function;

/** The tables that SQLite allows, and the migrations that its applications run. */
class SqliteSchemaTest extends SqliteFixture {
    private static final String TABLE =
            "CREATE TABLE t (id INTEGER PRIMARY KEY, code TEXT UNIQUE, n INT); INSERT INTO t VALUES (1, 'x', 1);";

    @Test
    void aRebuiltTableIsReloadedAndLeavesNothingBehind() {
        database.execute(TABLE);
        Replica replica = capture("t");
        int objects = database.rows("SELECT 1 FROM sqlite_master").size();

        database.execute("""
                CREATE TABLE rebuilt (id INTEGER PRIMARY KEY, code TEXT UNIQUE, n INT);
                INSERT INTO rebuilt SELECT id, code, n + 1 FROM t;
                DROP TABLE t;
                ALTER TABLE rebuilt RENAME TO t""");

        assertThat(describe("t").recording()).isFalse();
        assertMirrors(replica, "t");
        assertThat(database.rows("SELECT 1 FROM sqlite_master")).hasSize(objects);
    }

    @Test
    void aRebuildThatPutsTheTriggersBackIsStillNoticed() {
        database.execute(TABLE);
        Replica replica = capture("t");
        List<String> saved = database.rows("SELECT sql || ';' FROM sqlite_master WHERE tbl_name = 't' AND sql NOTNULL");

        database.execute("DROP TABLE t;" + String.join("", saved) + "VACUUM");

        assertMirrors(replica, "t");
        assertThat(replica.rows("t")).isEmpty();
    }

    @Test
    void aScriptThatIsRunAgainDoesNotHideAGap() {
        database.execute(TABLE);
        String script = source.installScript(named("t"));
        database.execute(script);
        Replica replica = capture("t");

        database.execute(source.uninstallScript(named("t")) + "DELETE FROM t;" + script);

        assertMirrors(replica, "t");
    }

    @Test
    void vacuumReloadsNothing() {
        database.execute(TABLE + "CREATE TABLE bag (n INT); INSERT INTO bag VALUES (1), (2), (3)");
        Replica replica = capture("t", "bag");

        database.execute("DELETE FROM bag WHERE n = 1; VACUUM; DELETE FROM bag WHERE n = 2; UPDATE t SET n = 2");

        assertMirrors(replica, "t", "bag");
        assertThat(replica.reloads()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE t ADD COLUMN more REAL DEFAULT 1", "CREATE UNIQUE INDEX by_n ON t (n)"})
    void triggersThatNoLongerSufficeAreMendedWithinTheLineage(String migration) {
        database.execute(TABLE);
        Replica replica = capture("t");
        long lineage = replica.shape("t").lineage();

        database.execute(migration + "; INSERT OR REPLACE INTO t (id, n) VALUES (2, 1)");

        assertThat(describe("t").recording()).isFalse();
        assertMirrors(replica, "t");
        assertThat(replica.shape("t").lineage()).isNotZero().isEqualTo(lineage);
    }

    @Test
    void dropColumnIsRefusedUntilCaptureIsUninstalled() {
        database.execute(TABLE);
        Replica replica = capture("t");
        long lineage = replica.shape("t").lineage();
        assertThatThrownBy(() -> database.execute("ALTER TABLE t DROP COLUMN n"))
                .hasMessageContaining("millrace_shop_");

        source.uninstall(named("t"));
        database.execute("ALTER TABLE t DROP COLUMN n");

        assertMirrors(replica, "t");
        assertThat(replica.shape("t").lineage()).isNotEqualTo(lineage);
    }

    @ParameterizedTest
    @CsvSource({"PRIMARY KEY, true", "PRIMARY KEY, false", "'', true", "'', false"})
    void theApplicationsOwnTriggersLeaveNoStaleRow(String key, boolean createdFirst) {
        String own = """
                CREATE TRIGGER stamp AFTER INSERT ON t BEGIN UPDATE t SET n = n + 10 WHERE id = NEW.id; END;
                CREATE TRIGGER purge AFTER UPDATE ON t WHEN NEW.n = 12 BEGIN DELETE FROM t WHERE id = NEW.id; END;
                CREATE TRIGGER revive AFTER DELETE ON t WHEN OLD.n = 13 BEGIN INSERT INTO t VALUES (OLD.id, 4); END;
                """;
        database.execute("CREATE TABLE t (id INTEGER " + key + ", n INT);" + (createdFirst ? own : ""));
        Replica replica = capture("t");
        database.execute(createdFirst ? "" : own);
        replica.sync();
        List<String> reloads = replica.reloads();

        database.execute("INSERT INTO t VALUES (1, 1), (2, 2), (3, 3); DELETE FROM t WHERE id = 3");

        replica.sync();
        assertThat(replica.rows("t")).containsExactlyInAnyOrder("1|11", "3|14");
        assertThat(replica.reloads()).isEqualTo(reloads);
    }

    @Test
    void aNewerTriggerThatEndsTheStatementHidesNothing() {
        database.execute(TABLE);
        Replica replica = capture("t");

        database.execute("CREATE TRIGGER stop AFTER UPDATE ON t BEGIN SELECT RAISE(IGNORE); END; UPDATE t SET n = 2");
        assertMirrors(replica, "t");
        database.execute("UPDATE t SET n = 3");
        assertMirrors(replica, "t");
    }

    @ParameterizedTest
    @CsvSource({"16, PRIMARY KEY", "17, PRIMARY KEY", "2000, PRIMARY KEY", "16, UNIQUE", "1997, UNIQUE"})
    void aWideRowSpansRowsOfTheLogButNeverTwoSteps(int width, String key) {
        String columns = IntStream.range(1, width)
                .mapToObj(i -> "c" + i + " INT DEFAULT " + i)
                .collect(joining(", "));
        database.execute("CREATE TABLE t (" + columns + ", id INT " + key + ")");
        Replica replica = capture("t");

        database.execute(
                "INSERT INTO t (id) VALUES (1), (2), (3); UPDATE OR REPLACE t SET id = 3, c2 = 0 WHERE id = 1");
        int steps = 1;
        while (!replica.step(1, 1)) {
            steps++;
        }

        assertThat(steps).isGreaterThan(3);
        assertMirrors(replica, "t");
        assertThat(replica.reloads()).isEmpty();
    }

    @Test
    void generatedColumnsAndStrictTablesArrive() {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v ANY, twice INT AS (id * 2), half REAL AS (id / 2) STORED)"
                        + " STRICT; INSERT INTO t VALUES (2, '007')");
        Replica replica = capture("t");

        database.execute("INSERT INTO t VALUES (4, 1.5)");
        replica.sync();

        assertThat(replica.rows("t")).containsExactlyInAnyOrder("2|007|4|1.0", "4|1.5|8|2.0");
    }

    @Test
    void virtualTablesAndTheirShadowsAreNotListed() {
        database.execute("""
                CREATE TABLE docs_meta (id INTEGER PRIMARY KEY AUTOINCREMENT);
                CREATE TABLE millrace_notes (n);
                CREATE VIRTUAL TABLE docs USING fts5(body);
                CREATE TABLE vectors_chunks (n);
                PRAGMA writable_schema = ON;
                INSERT INTO sqlite_master
                VALUES ('table', 'vectors', 'vectors', 0, 'CREATE VIRTUAL TABLE vectors USING absent_module(v)');
                PRAGMA writable_schema = RESET;
                ANALYZE""");

        assertThat(reopen().tables()).extracting(TableName::name).containsExactly("docs_meta", "millrace_notes");
        assertThatThrownBy(() -> source.install(List.of(new TableName("main", "docs", true))))
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith("Cannot capture docs");
    }

    @Test
    void collationsAndFunctionsOfTheApplicationAreLeftToIt() throws SQLException {
        Connection application = application();
        Collation.create(application, "LOCALIZED", new Collation() {
            @Override
            protected int xCompare(String one, String other) {
                return other.compareToIgnoreCase(one);
            }
        });
        Function parity = new Function() {
            @Override
            protected void xFunc() throws SQLException {
                result(value_int(0) % 2);
            }
        };
        Function.create(application, "parity", parity, Function.FLAG_DETERMINISTIC);
        TestDatabase.execute(application, """
                CREATE TABLE t (k TEXT COLLATE LOCALIZED PRIMARY KEY, n INT);
                CREATE UNIQUE INDEX by_parity ON t (parity(n));
                CREATE TABLE computed (n INT, odd AS (parity(n)));
                INSERT INTO t VALUES ('a', 1), ('b', 2)""");
        Replica replica = new Replica(source, named("t"));
        replica.step(1, 1);
        replica.sync();

        TestDatabase.execute(application, "INSERT OR REPLACE INTO t VALUES ('A', 4)");
        replica.sync();

        assertThat(replica.rows("t")).containsExactly("A|4");
        assertThatThrownBy(() -> source.install(named("computed"))).hasMessageContaining("only its application");
    }

    @Test
    void aTableWhoseRowsCannotBeFoundIsRefused() {
        database.execute("CREATE TABLE t (rowid, oid, _rowid_)");

        assertThatThrownBy(() -> source.install(named("t"))).hasMessageContaining("hide the rowid");
        assertThat(source.installed()).isEmpty();
    }
}
