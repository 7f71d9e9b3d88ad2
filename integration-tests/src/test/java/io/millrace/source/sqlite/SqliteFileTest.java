package io.millrace.source.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.source.Change;
import io.millrace.source.Replica;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file, its locks and its log. */
class SqliteFileTest extends SqliteFixture {
    private static final String TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, n INT);";

    @Test
    void aMissingFileIsNotCreated() {
        Path missing = folder.resolve("typo.db");

        assertThatThrownBy(() -> newSource(AGENT, TestDatabase.sqlite(missing)))
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith("Cannot find the SQLite database " + missing);
        assertThat(missing).doesNotExist();
    }

    @Test
    void aFileOfAnotherKindIsNamed() throws IOException {
        Path text = Files.writeString(folder.resolve("notes.txt"), "not a database\n".repeat(100));

        assertThatThrownBy(() -> newSource(AGENT, TestDatabase.sqlite(text)))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("not a SQLite database");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16le", "UTF-16be"})
    void textOfAnotherEncodingArrivesAsUtf8(String encoding) {
        database = TestDatabase.sqlite(folder.resolve("wide.db"));
        database.execute("PRAGMA encoding = '" + encoding + "'; CREATE TABLE t (k TEXT PRIMARY KEY, at DATE);"
                + "INSERT INTO t VALUES ('é', '2024-01-31'), ('😀', NULL), ('Ā', NULL), ('', NULL)");
        Replica replica = new Replica(reopen(), named("t"));
        replica.step(1, 1);
        replica.step(1, 1);

        database.execute("INSERT INTO t VALUES ('表', NULL)");

        assertMirrors(replica, "t");
    }

    @Test
    void withoutWalNoLockOutlastsACallAndTheModeIsKept() {
        database.execute(TABLE);
        Replica replica = capture("t");
        Connection impatient = application();
        TestDatabase.execute(impatient, "PRAGMA busy_timeout = 0");

        for (Runnable call : List.<Runnable>of(
                source::hasChanges, source::tables, replica::sync, () -> describe("t"), () -> source.purge(true))) {
            call.run();
            TestDatabase.execute(impatient, "INSERT INTO t (n) VALUES (1)");
        }

        assertMirrors(replica, "t");
        assertThat(database.rows("PRAGMA journal_mode")).containsExactly("delete");
    }

    @Test
    void stepsDoNotFailADeferredTransactionOfTheApplication() {
        database.execute("PRAGMA journal_mode = WAL;" + TABLE);
        Replica replica = capture("t");
        database.execute("INSERT INTO t VALUES (1, 1)");
        Connection deferred = transaction();
        TestDatabase.rows(deferred, "SELECT * FROM t");

        assertThat(replica.sync()).hasSize(1);
        source.purge(false);
        source.install(named("t"));
        TestDatabase.execute(deferred, "UPDATE t SET n = 2");
        Sql.run(deferred::commit);

        assertMirrors(replica, "t");
    }

    @Test
    void aLargeLogIsPurgedButNeverPastTheMark() {
        database.execute(TABLE);
        Replica replica = capture("t");
        database.execute(series(25_000) + "INSERT INTO t SELECT i, i FROM series");
        replica.sync();
        database.execute("INSERT INTO t VALUES (0, 0)");

        source.purge(false);
        assertThat(logRows()).isLessThan(10_000);
        source.purge(true);
        assertThat(logRows()).isEqualTo(2);

        replica.moveTo(reopen());
        assertThat(replica.sync()).extracting(Change::row).containsExactly("0|0");
    }

    @Test
    void aPurgeGivesWayToTheApplicationsWriter() {
        database.execute("PRAGMA journal_mode = WAL;" + TABLE);
        Replica replica = capture("t");
        database.execute("INSERT INTO t VALUES (1, 1)");
        replica.sync();
        Connection writer = transaction();
        TestDatabase.execute(writer, "INSERT INTO t VALUES (2, 2)");

        source.purge(true);
        Sql.run(writer::commit);

        assertThat(logRows()).isEqualTo(3);
        assertMirrors(replica, "t");
        source.purge(true);
        assertThat(logRows()).isEqualTo(1);
    }

    @Test
    void eitherOfTheLastTwoMarksGivesTheSameChangesAfterIt() {
        database.execute(TABLE);
        Replica replica = capture("t");
        byte[] earlier = replica.mark();
        database.execute(series(50) + "INSERT INTO t SELECT i, i FROM series");
        List<Change> atOnce = replica.sync();

        assertThat(reopen().resume(replica.mark())).isTrue();
        assertThat(source.hasChanges()).isFalse();
        replica.moveTo(source, earlier);
        int steps = 1;
        while (!replica.step(200, 1)) {
            steps++;
        }

        assertThat(steps).isGreaterThan(5);
        assertThat(replica.lastCut()).isEqualTo(atOnce);
        assertThat(atOnce).extracting(Change::time).doesNotHaveDuplicates().isSorted();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aRestoredFileIsNoticedHoweverFarItHasGoneOn(int writesSince) throws IOException {
        database.execute(TABLE);
        Replica replica = capture("t");
        Path backup = Files.copy(file(), folder.resolve("backup.db"));
        database.execute("INSERT INTO t (n) VALUES (1)");
        replica.sync();

        Files.move(backup, file(), StandardCopyOption.REPLACE_EXISTING);
        database.execute("INSERT INTO t (n) VALUES (2);".repeat(writesSince));

        assertThat(source.hasChanges()).isTrue();
        assertThatThrownBy(replica::sync).hasMessageContaining("restored");
        assertThat(source.resume(replica.mark())).isFalse();
        assertMirrors(capture("t"), "t");
    }

    @Test
    void aDroppedLogIsNoticedAndMadeAgain() {
        database.execute(TABLE);
        Replica replica = capture("t");

        database.execute("DROP TABLE millrace_shop_log");

        assertThat(source.hasChanges()).isTrue();
        assertThat(source.resume(replica.mark())).isFalse();
        Replica fresh = capture("t");
        database.execute("INSERT INTO t VALUES (1, 1)");
        assertMirrors(fresh, "t");
    }

    @Test
    void uninstallingRemovesTheLockFile() {
        database.execute(TABLE);
        capture("t");

        source.uninstall(List.of());

        assertThat(folder.toFile().list()).containsExactly("shop.db");
    }
}
