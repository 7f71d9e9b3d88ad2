package io.millrace.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.collector.warehouse.duckdb.DuckDbWarehouse;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Login;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DuckDbWarehouseTest extends WarehouseContract {
    @Override
    TestDatabase newDatabase(Path folder) {
        return TestDatabase.duckdb(folder.resolve("shop.duckdb"));
    }

    @Override
    Warehouse open(Login login, ZoneId timezone) {
        return new DuckDbWarehouse(login, timezone);
    }

    @Override
    public Set<String> misfits() {
        return Set.of(
                "DECIMAL(12,2) 10000000000000000.00",
                "DECIMAL(12,2) 0.001",
                "DECIMAL(12,2) NaN",
                "DECIMAL(18,18) 1",
                "JSON \"\\ud800\"",
                "JSON \"\\udd1e\\ud834\"",
                "TIMESTAMP (beyond the last from 1970)",
                "TIMESTAMP (last)",
                "TIMESTAMPTZ (beyond the last from 1970)",
                "TIMESTAMPTZ (last)",
                "INTERVAL (infinite)");
    }

    @Override
    public boolean holdsEveryArrayShape() {
        return false;
    }

    @Override
    public String countScratchTables() {
        return "SELECT count(*) FROM duckdb_tables() WHERE temporary";
    }

    @Override
    public List<String> reachingFiles(Path file) {
        String own = database().url().substring("jdbc:duckdb:".length());
        return Stream.of(file.toString(), own)
                .flatMap(path -> Stream.of(
                                "SELECT * FROM read_blob('%s')",
                                "SELECT * FROM '%s'",
                                "SELECT (SELECT count(*) FROM read_text('%s'))",
                                "SELECT * FROM query('FROM read_blob(''%s'')')",
                                "COPY (SELECT 1) TO '%s.wal'",
                                "ATTACH '%s.other'")
                        .map(sql -> sql.formatted(path)))
                .toList();
    }

    @Test
    void aQueryCannotChangeTheRunningEngine() {
        Stream.of(
                        "SET threads = 1",
                        "PRAGMA enable_profiling",
                        "SELECT * FROM enable_logging()",
                        "FROM checkpoint()",
                        "CALL checkpoint()",
                        "ATTACH ':memory:' AS other",
                        "LOAD json")
                .forEach(this::assertRefused);
        assertThat(
                        bench().answer(
                                        "SELECT current_setting('enable_external_access'), current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"))
                .containsExactly("false|false|false");
    }

    @Test
    void aQueryMayDescribeTables() {
        String table = bench().name(bench().notes("t", "(1, 'a')"));
        bench().session().commit();
        assertThat(bench().answer("DESCRIBE " + table))
                .hasSize(2)
                .first()
                .asString()
                .startsWith("id|INTEGER");
        assertThat(bench().answer("SUMMARIZE " + table)).hasSize(2);
        assertThat(bench().answer("SHOW ALL TABLES")).isNotEmpty();
    }

    @Test
    void aSchemaMayHaveTheNameOfTheFileOrOfABuiltInCatalog() {
        for (String schema : List.of("shop", "temp", "system")) {
            Bench named = new Bench(bench().warehouse(), bench().session(), schema);
            named.session()
                    .update("CREATE SCHEMA IF NOT EXISTS " + named.dialect().quote(schema));
            Table table = named.create("t", Cells.NOTE);
            named.session().bulk(table, Cells.NOTE).row(Cells.note(1, schema));
            assertThat(named.rows("SELECT * FROM %s", table)).containsExactly("1|" + schema);
        }
    }

    @Test
    void workAfterACommitThatFailedIsStillOneTransaction() {
        Session session = bench().session();
        Table table = new Table(bench().schema(), "t");
        session.update("CREATE TABLE " + bench().name(table) + " (id INTEGER PRIMARY KEY, note TEXT)");
        session.commit();
        session.update("INSERT INTO " + bench().name(table) + " VALUES (1, 'loser')");
        try (Session other = bench().warehouse().open()) {
            other.update("INSERT INTO " + bench().name(table) + " VALUES (1, 'winner')");
            other.commit();
        }
        assertThatThrownBy(session::commit).matches(failure -> session.isDuplicateKey((DatabaseException) failure));
        session.rollback();
        session.update("DELETE FROM " + bench().name(table));
        session.rollback();
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactly("1|winner");
    }

    @Test
    void aFileThatAnotherProcessHoldsIsRefusedByName() throws IOException, InterruptedException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Process second = new ProcessBuilder(
                        java.toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SecondProcess.class.getName(),
                        database().url())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(second.getInputStream().readAllBytes(), UTF_8))
                .contains(
                        "UserException: Cannot open",
                        "another process (" + ProcessHandle.current().pid() + ")",
                        "millrace query");
        assertThat(second.waitFor()).isNotZero();
    }

    static final class SecondProcess {
        private SecondProcess() {}

        public static void main(String[] arguments) {
            new DuckDbWarehouse(new Login(arguments[0], null, Optional::empty, "warehouse"), ZONE).close();
        }
    }
}
