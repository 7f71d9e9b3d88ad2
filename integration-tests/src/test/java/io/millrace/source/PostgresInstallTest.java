package io.millrace.source;

import static io.millrace.source.PostgresCapture.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.UnreadableException;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.TableName;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rights, and what capture must not do to the application. */
class PostgresInstallTest {
    private static final String TABLE = "CREATE TABLE t (id serial PRIMARY KEY, v text)";
    private static final String PARTITIONED = "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id)";

    @AutoClose
    private final PostgresCapture capture = new PostgresCapture();

    private final TestDatabase owner = capture.database;

    @TempDir
    Path folder;

    @Test
    void aWriterNeedsNoNewRightAndKeepsItsLastValue() throws SQLException {
        TestDatabase clerk = owner.asNewRole();
        capture.start(TABLE + "; SELECT setval('t_id_seq', 76); GRANT ALL ON t, t_id_seq TO " + clerk.user());

        try (Connection connection = clerk.connect()) {
            TestDatabase.execute(connection, "SET search_path = ''; INSERT INTO public.t (v) VALUES ('x')");
            assertThat(TestDatabase.rows(connection, "SELECT lastval()")).containsExactly("77");
        }
        assertThat(capture.changes()).containsExactly("+77|x");
    }

    @Test
    void defaultPrivilegesOpenNeitherTheLogNorTheFunctions() {
        TestDatabase clerk = owner.asNewRole();
        capture.start(
                "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC, %s; ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO %1$s;"
                                .formatted(clerk.user())
                        + "ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO PUBLIC;" + TABLE);

        for (String statement : List.of(
                "TABLE millrace_shop.changes",
                "DELETE FROM millrace_shop.position",
                "CREATE TABLE millrace_shop.mine ()",
                "CREATE TEMP TABLE x (); CREATE TRIGGER x AFTER INSERT ON x FOR EACH ROW EXECUTE FUNCTION millrace_shop.record_binary()")) {
            assertThatThrownBy(() -> clerk.execute(statement)).hasMessageContaining("permission denied");
        }
    }

    @Test
    void migrationsAndTheWritesAfterThemSucceed() {
        capture.start(TABLE);

        owner.execute("""
                ALTER TABLE t RENAME v TO w; INSERT INTO t (w) VALUES ('a'); ALTER TABLE t ALTER id TYPE bigint;
                ALTER TABLE t DROP w; INSERT INTO t DEFAULT VALUES; ALTER TABLE t RENAME TO u; DELETE FROM u WHERE id = 1""");

        assertThat(owner.rows("TABLE u")).containsExactly("2");
        assertThat(capture.source.installed()).containsExactly(table("u"));
    }

    @Test
    void aCapturedTableCanBecomeAPartitionAndIsThenRecordedOnce() {
        capture.start(PARTITIONED + "; CREATE TABLE p1 (id int PRIMARY KEY)");

        owner.execute("ALTER TABLE p ATTACH PARTITION p1 DEFAULT");

        assertThat(capture.describe("p1")).isNull();
        assertThat(capture.describe("p").recording()).isFalse();
        capture.install();
        owner.execute("INSERT INTO p VALUES (1)");
        assertThat(capture.changes()).containsExactly("+1");
    }

    @Test
    void aTableThatWasBrieflyAPartitionIsRecordedOnce() {
        capture.start(PARTITIONED + "; CREATE TABLE p1 (id int PRIMARY KEY)");

        owner.execute(
                "ALTER TABLE p ATTACH PARTITION p1 DEFAULT; INSERT INTO p VALUES (1); ALTER TABLE p DETACH PARTITION p1");

        assertThat(capture.changes()).containsExactly("+1");
    }

    @Test
    void aForeignPartitionIsRefused() {
        owner.execute("CREATE TABLE p (id int) PARTITION BY RANGE (id)");
        owner.asSuperuser()
                .execute(
                        "CREATE FOREIGN DATA WRAPPER none_such; CREATE SERVER far FOREIGN DATA WRAPPER none_such; CREATE FOREIGN TABLE p1 PARTITION OF p DEFAULT SERVER far");

        assertThatThrownBy(capture::install)
                .isInstanceOf(UserException.class)
                .hasMessageContaining("foreign partition");
    }

    @Test
    void aScriptLetsALoginCaptureThatOwnsNothing() throws IOException {
        owner.execute(TABLE + "; " + PARTITIONED + "; CREATE TABLE \"a'$$\n${table}\"\"?\" (\"b?\" int PRIMARY KEY)");
        try (PostgresCapture agent = new PostgresCapture(owner.asNewRole())) {
            assertThatThrownBy(agent::install)
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining("GRANT SELECT ON");

            runAsDba(agent.source.installScript(agent.source.tables()));
            agent.start();
            owner.execute("CREATE TABLE p1 PARTITION OF p DEFAULT; INSERT INTO p VALUES (1)");

            assertThat(agent.changes()).containsExactly("+1");
            assertThat(agent.rows("p")).containsExactly("1");
            assertThat(owner.run("pg_dump")).contains("COPY millrace_shop.changes");
            agent.source.purge(true);
            assertThatThrownBy(() -> agent.source.uninstall(List.of()))
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining("millrace uninstall --print");

            runAsDba(agent.source.uninstallScript(List.of()));
        }
        assertThat(
                        owner.rows(
                                "SELECT tgname FROM pg_trigger UNION SELECT nspname FROM pg_namespace WHERE nspname LIKE 'mill%'"))
                .isEmpty();
    }

    @Test
    void anOwnerCannotReadOtherOwnersRowsInTheLog() throws IOException {
        TestDatabase other = owner.asNewRole();
        owner.execute(TABLE);
        owner.asSuperuser().execute("CREATE TABLE secret (v text); ALTER TABLE secret OWNER TO " + other.user());

        try (PostgresCapture agent = new PostgresCapture(owner.asNewRole())) {
            runAsDba(agent.source.installScript(List.of(table("t"))));
            assertThat(owner.rows("TABLE millrace_shop.changes")).isEmpty();
            runAsDba(agent.source.installScript(List.of(table("secret"))));
        }

        assertThatThrownBy(() -> owner.rows("TABLE millrace_shop.changes")).hasMessageContaining("permission denied");
    }

    @Test
    void eachMissingRightIsNamed() {
        TestDatabase login = owner.asNewRole();
        owner.execute(TABLE + "; GRANT SELECT ON t TO " + login.user());

        try (PostgresCapture agent = new PostgresCapture(login)) {
            assertThatThrownBy(agent::install)
                    .isInstanceOf(UserException.class)
                    .hasMessageContainingAll("table t", "millrace install --print", "GRANT " + owner.user() + " TO");
            assertThat(owner.rows("SELECT to_regnamespace('millrace_shop')")).containsExactly("NULL");
            owner.asSuperuser().execute("ALTER TABLE t OWNER TO " + login.user());
            assertThatThrownBy(agent::install)
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining("GRANT CREATE ON DATABASE");
            assertThat(agent.source.installed()).isEmpty();
        }
    }

    @Test
    void rowSecurityIsAnErrorAndNeverFewerRows() {
        capture.start(TABLE);

        owner.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");

        assertThatThrownBy(() -> capture.rows("t"))
                .isInstanceOf(UnreadableException.class)
                .hasMessageContaining("BYPASSRLS");
        assertThatThrownBy(capture::install).isInstanceOf(UserException.class).hasMessageContaining("BYPASSRLS");
    }

    @Test
    void writersPassWhileInstallWaitsForAnOpenTransaction() throws Exception {
        owner.execute(TABLE);
        try (Connection slow = owner.connect()) {
            TestDatabase.execute(slow, "BEGIN; INSERT INTO t (v) VALUES ('slow')");
            CompletableFuture<Void> installing = CompletableFuture.runAsync(capture::install);
            while (owner.rows("SELECT FROM pg_locks WHERE relation = 't'::regclass AND NOT granted")
                    .isEmpty()) {
                assertThat(installing).isNotDone();
            }

            owner.execute("SET lock_timeout = '5s'; INSERT INTO t (v) VALUES ('passes')");

            assertThat(installing).isNotDone();
            TestDatabase.execute(slow, "COMMIT");
            installing.get();
        }
        assertThat(capture.source.installed()).containsExactly(table("t"));
    }

    @Test
    void aSubscribedPublicationOfAllTablesIsRefusedAndAnIdleOneIsNot() {
        TestDatabase dba = owner.asSuperuser();
        owner.execute(TABLE);
        dba.execute("CREATE PUBLICATION everything FOR ALL TABLES");
        dba.execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");

        assertThatThrownBy(capture::install)
                .isInstanceOf(UserException.class)
                .hasMessageContaining("publication everything");

        dba.execute("SELECT pg_drop_replication_slot(current_database())");
        capture.start();
        owner.execute("INSERT INTO t (v) VALUES ('a')");
        assertThat(capture.changes()).containsExactly("+1|a");
        capture.source.purge(true);
        assertThat(owner.rows("TABLE millrace_shop.changes")).isEmpty();
    }

    @Test
    void onlyTheApplicationsTablesAreListedAndTheLoginsSchemaIsTheDefault() {
        owner.execute("""
                CREATE SCHEMA sales; CREATE TABLE sales.s (); CREATE TABLE t (); CREATE VIEW v AS TABLE t;
                ALTER ROLE CURRENT_USER SET search_path = millrace_other, sales, public""");

        try (Source other = new PostgresSource("other", owner.login(), SourceFixture.MAX_BACKLOG)) {
            other.install(List.of());
        }

        try (PostgresCapture agent = new PostgresCapture(owner)) {
            assertThat(agent.source.tables())
                    .containsExactly(new TableName("public", "t", false), new TableName("sales", "s", true));
        }
    }

    private void runAsDba(String script) throws IOException {
        owner.asSuperuser().psql(Files.writeString(folder.resolve("script.sql"), script));
    }
}
