package io.millrace.source.sqlite;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.sqlite.SqliteSource;
import io.millrace.source.SourceFixture;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.io.TempDir;

/** A file in rollback-journal mode, where {@link SqliteSourceTest} has one in WAL mode. */
abstract class SqliteFixture extends SourceFixture {
    @TempDir
    Path folder;

    @Override
    protected TestDatabase newDatabase() {
        TestDatabase created = TestDatabase.sqlite(file());
        created.execute("PRAGMA user_version = 1");
        return created;
    }

    @Override
    protected Source newSource(String agentName, TestDatabase on) {
        return new SqliteSource(agentName, on.login(), SourceFixture.MAX_BACKLOG);
    }

    Path file() {
        return folder.resolve("shop.db");
    }

    /** A connection that auto-commits, and does not wait for the disk. */
    Connection application() {
        Connection connection = closedAfterwards(database.connect());
        TestDatabase.execute(connection, "PRAGMA synchronous = OFF");
        return connection;
    }

    long logRows() {
        return Long.parseLong(
                database.rows("SELECT count(*) FROM millrace_shop_log").get(0));
    }

    /** Starts a statement that can read the numbers from 1 to {@code count} as {@code i} in {@code series}. */
    static String series(int count) {
        return "WITH RECURSIVE series(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < " + count + ") ";
    }
}
