package io.millrace.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DriverManager;
import org.junit.jupiter.api.Test;

/** Other suites prove nothing about rights unless these hold. */
class PostgresServerTest {
    @Test
    void aDatabaseBelongsToAnOrdinaryRoleThatNeedsItsPassword() {
        TestDatabase database = PostgresServer.shared().newDatabase();
        database.execute("CREATE TABLE t (a int, b text); INSERT INTO t VALUES (1, NULL)");

        assertThat(database.rows("SELECT *, current_setting('is_superuser') FROM t"))
                .containsExactly("1|NULL|off");
        assertThat(database.run("pg_dump")).contains("CREATE TABLE public.t");
        assertThatThrownBy(() -> DriverManager.getConnection(database.url(), database.user(), "wrong"))
                .hasMessageContaining("password authentication failed");
    }

    @Test
    void aServerOfOnesOwnTakesSettingsAndStopsWhenClosed() {
        TestDatabase database;
        try (PostgresServer server = PostgresServer.start("work_mem=5MB", "fsync=off")) {
            database = server.newDatabase();
            assertThat(database.rows("SHOW work_mem")).containsExactly("5MB");
        }
        assertThatThrownBy(database::connect).hasMessageContaining("refused");
    }
}
