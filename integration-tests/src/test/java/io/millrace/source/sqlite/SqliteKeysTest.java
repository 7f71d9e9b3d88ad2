package io.millrace.source.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.proto.UserException;
import io.millrace.source.Replica;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite lets a key be NULL or of any type. No row may be lost for that. */
class SqliteKeysTest extends SqliteFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            TEXT     # 'a'                   # NULL
            TEXT     # 'a␀'                  # 'a' || char(0)
            TEXT     # 'a'                   # CAST(x'ff' AS TEXT)
            INT      # 1                     # 'one'
            BLOB     # x'61'                 # 'a'
            BOOLEAN  # 1                     # 'true'
            DECIMAL  # 1.5                   # 1e-30
            DATE     # '2024-01-31'          # '2024-01-31 00:00:00'
            DATETIME # '2024-01-31 10:00:00' # '2024-01-31T10:00:00'
            DATETIME # '2024-01-31 10:00:00' # '2024-01-31 10:00:00.000000'
            ""       # 1                     # '1'
            ""       # x'61'                 # '\\x61'
            """)
    void aKeyThatCellsCannotTellApartMakesTheTableABag(String type, String fit, String unfit) {
        String table = " (k " + type + " PRIMARY KEY);";
        database.execute("CREATE TABLE early" + table + "CREATE TABLE late" + table + "INSERT INTO early VALUES (" + fit
                + "), (" + unfit + "); INSERT INTO late VALUES (" + fit + ")");
        Replica replica = capture("early", "late");
        assertThat(replica.shape("early").isBag()).isTrue();
        assertThat(replica.shape("late").isBag()).isFalse();

        database.execute("INSERT INTO late VALUES (" + unfit + ")");
        replica.sync();
        replica.moveTo(reopen());
        replica.sync();

        assertThat(replica.shape("late").isBag()).isTrue();
        assertThat(replica.rows("late")).hasSize(2).containsExactlyInAnyOrderElementsOf(replica.rows("early"));
        assertThat(replica.reloads()).singleElement().asString().contains("late: a key is NULL");
    }

    @Test
    void aNullKeyThatTheApplicationsTriggerFillsInKeepsTheKey() {
        database.execute("""
                CREATE TABLE t (k TEXT PRIMARY KEY, n INT);
                CREATE TRIGGER name_it AFTER INSERT ON t WHEN NEW.k IS NULL BEGIN
                  UPDATE t SET k = 'k' || rowid WHERE rowid = NEW.rowid;
                END""");
        Replica replica = capture("t");

        database.execute("INSERT INTO t (n) VALUES (1), (2)");

        assertMirrors(replica, "t");
        assertThat(replica.reloads()).isEmpty();
    }

    @Test
    void aRangeThatMeetsAnUnfitKeyFailsOnceAndThenReadsABag() {
        database.execute("CREATE TABLE t (k TEXT PRIMARY KEY)");
        String script = source.installScript(named("t"));
        database.execute("INSERT INTO t VALUES (NULL), ('a');" + script);
        Replica replica = new Replica(source, named("t"));

        assertThatThrownBy(replica::sync)
                .isInstanceOfSatisfying(
                        UserException.class, e -> assertThat(e.isPassing()).isTrue());

        replica.moveTo(source);
        assertMirrors(replica, "t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(k TEXT COLLATE NOCASE, n REAL, PRIMARY KEY (k DESC, n))",
                "(k TEXT, n REAL, PRIMARY KEY (k COLLATE NOCASE, n DESC)) WITHOUT ROWID",
                "(k TEXT COLLATE NOCASE, n REAL, odd INT DEFAULT 'x', PRIMARY KEY (k, n, odd)) WITHOUT ROWID",
                "(k TEXT, n REAL, rowid TEXT)"
            })
    void rangesOfOneRowFollowTheTablesOwnOrderBesideWrites(String definition) {
        database.execute("CREATE TABLE t " + definition + ";" + series(24)
                + "INSERT INTO t (k, n) SELECT char(65 + i % 5 + 32 * (i % 2)), i / 4.0 FROM series");
        Replica replica = new Replica(source, named("t"));
        Connection application = application();

        int steps = 0;
        do {
            replica.step(Replica.UNBOUNDED, 1);
            TestDatabase.execute(
                    application, "UPDATE t SET k = char(65 + (unicode(k) + 2) % 5) WHERE n = " + steps++ / 4.0);
        } while (!replica.isLoaded());

        replica.sync();
        assertThat(steps).isGreaterThan(12);
        assertThat(replica.rows("t"))
                .map(row -> row.replace("misfit:", ""))
                .containsExactlyInAnyOrderElementsOf(database.rows("SELECT * FROM t"));
    }

    @Test
    void vacuumDuringTheReloadOfABagStartsItAgain() {
        database.execute("CREATE TABLE t (n INT);" + series(100)
                + "INSERT INTO t SELECT i FROM series; DELETE FROM t WHERE n <= 50");
        Replica replica = new Replica(source, named("t"));
        replica.step(Replica.UNBOUNDED, 100);

        database.execute("VACUUM");

        assertMirrors(replica, "t");
        assertThat(replica.reloads()).singleElement().asString().contains("VACUUM");
    }
}
