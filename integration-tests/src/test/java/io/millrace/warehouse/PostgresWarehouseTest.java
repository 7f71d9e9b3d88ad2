package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.collector.warehouse.postgresql.PostgresWarehouse;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.ColumnType;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostgresWarehouseTest extends WarehouseContract {
    @Override
    TestDatabase newDatabase(Path folder) {
        TestDatabase database = PostgresServer.shared().newDatabase();
        Stream.of(
                        "IntervalStyle = sql_standard",
                        "extra_float_digits = 0",
                        "xmloption = document",
                        "synchronous_commit = off")
                .forEach(setting -> database.execute("ALTER DATABASE " + database.name() + " SET " + setting));
        return database;
    }

    @Override
    Warehouse open(Login login, ZoneId timezone) {
        return new PostgresWarehouse(login, timezone);
    }

    @Override
    public Set<String> misfits() {
        boolean infinite = bench().holds("current_setting('server_version_num')::int >= 170000");
        return infinite ? Set.of() : Set.of("INTERVAL (infinite)");
    }

    @Override
    public boolean holdsEveryArrayShape() {
        return true;
    }

    @Override
    public String countScratchTables() {
        return "SELECT count(*) FROM pg_class WHERE relnamespace = pg_my_temp_schema() AND relkind = 'r'";
    }

    @Override
    public List<String> reachingFiles(Path file) {
        return List.of(
                "SELECT pg_read_file('" + file + "')",
                "COPY (SELECT 1) TO '" + file + ".copy'",
                "COPY (SELECT 1) TO STDOUT");
    }

    @Test
    void aSuperusersQueryReadsTablesButNotFiles() {
        String table = bench().name(bench().notes("t", "(1, 'a')"));
        bench().session().commit();
        try (Warehouse warehouse = open(database().asSuperuser().login(), ZONE)) {
            Bench superuser = new Bench(warehouse, bench().session(), bench().schema());
            assertThat(superuser.answer("SELECT * FROM " + table)).containsExactly("1|a");
            assertThatThrownBy(() -> superuser.answer("SELECT pg_read_file('PG_VERSION')"))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void aQueryCannotMakeItsTransactionWritableOrLeaveSettingsBehind() {
        assertRefused("SELECT set_config('transaction_read_only', 'off', true)");
        bench().answer("SELECT set_config('TimeZone', 'Asia/Tokyo', false)");
        assertThat(bench().answer("SHOW TimeZone")).containsExactly(ZONE.getId());
    }

    @Test
    void commitsAreSynchronousAndAScanRestoresTheZone() {
        bench().scan(bench().create("t", Cells.NOTE), Cells.NOTE);
        assertThat(bench().rows("SELECT current_setting('synchronous_commit'), current_setting('TimeZone')"))
                .containsExactly("on|" + ZONE);
    }

    @Test
    void listedTypesAreStoredNativelyAndOthersAsText() {
        Table table = bench().create(
                        "t",
                        new StoredColumn("a", ColumnType.textOf("inet").asArray()),
                        new StoredColumn("b", ColumnType.textOf("bit")),
                        new StoredColumn("c", ColumnType.textOf("regclass")));
        assertThat(bench().rows(
                                "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0 ORDER BY attnum",
                                table))
                .containsExactly("inet[]", "bit varying", "text");
    }

    @Test
    void aSmallStageProbesTheIndexAndALargeOneDoesNot() {
        Session session = bench().session();
        Table mirror = bench().create("mirror", Cells.NOTE);
        session.update("INSERT INTO " + bench().name(mirror) + " SELECT n, 'a' FROM generate_series(1, 20000) n");
        bench().dialect().createIndex(mirror, "mirror_key", List.of("id"), true).forEach(session::update);
        session.analyze(mirror, 20_000);
        session.commit();
        for (int rows : List.of(5, 20_000, 5, 5)) {
            Table stage = session.scratch("stage", "SELECT * FROM " + bench().name(mirror));
            RowSink sink = session.bulk(stage, Cells.NOTE);
            IntStream.range(0, rows).forEach(id -> sink.row(Cells.note(id * 7919 % 20_000, "b")));
            session.analyze(stage, rows);
            String update =
                    bench().dialect().update(mirror, Map.of("note", "s.note"), bench().name(stage), "t.id = s.id");
            assertThat(String.join("\n", bench().rows("EXPLAIN " + update)))
                    .contains(rows == 5 ? "Nested Loop" : " Join");
            session.commit();
        }
    }

    @Test
    void aScratchTableIsMadeOnceAndItsDeadRowsDoNotPileUp() {
        Session session = bench().session();
        String select = "SELECT * FROM " + bench().name(bench().create("t", Cells.NOTE));
        Set<String> tables = new HashSet<>();
        Set<String> files = new HashSet<>();
        for (int load = 0; load < 200; load++) {
            Table stage = session.scratch("stage", select);
            RowSink sink = session.bulk(stage, Cells.NOTE);
            IntStream.range(0, 20).forEach(id -> sink.row(Cells.note(id, "x".repeat(100))));
            tables.addAll(bench().rows("SELECT '%s'::regclass::oid", stage));
            files.addAll(bench().rows("SELECT pg_relation_filenode('%s')", stage));
            assertThat(bench().holds("pg_relation_size('" + bench().name(stage) + "') < 100000"))
                    .isTrue();
            session.commit();
        }
        assertThat(tables).hasSize(1);
        assertThat(files).hasSizeLessThan(20);
    }

    @Test
    void theLeastUsedScratchTablesAreDroppedBeyondALimit() {
        for (int i = 0; i < 530; i++) {
            bench().session().scratch("stage " + i, "SELECT 1 AS n");
            bench().session().commit();
        }
        assertThat(bench().rows(countScratchTables())).containsExactly("512");
        assertThat(bench().rows("SELECT * FROM %s", bench().session().scratch("stage 0", "SELECT 1 AS n")))
                .isEmpty();
    }

    @Test
    void aSessionThatLostItsServerFailsAndClosesQuietly() {
        Table table = bench().create("t", Cells.NOTE);
        String process = bench().rows("SELECT pg_backend_pid()").get(0);
        RowSink sink = bench().session().bulk(table, Cells.NOTE);
        IntStream.range(0, 10_000).forEach(id -> sink.row(Cells.note(id, "a")));
        database().execute("SELECT pg_terminate_backend(" + process + ", 10000)");
        assertThatThrownBy(bench().session()::commit).isInstanceOf(DatabaseException.class);
        bench().session().close();
        try (Session next = bench().warehouse().open()) {
            assertThat(next.columns(table)).isEmpty();
        }
    }

    @Test
    void aDatabaseInAnotherEncodingIsRefused() {
        TestDatabase superuser = database().asSuperuser();
        String name = database().name() + "_latin";
        superuser.execute("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
        Login login = new Login(
                superuser.url() + "_latin", superuser.user(), superuser.login().password(), "warehouse");
        assertThatThrownBy(() -> open(login, ZONE))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("LATIN1", "ENCODING 'UTF8'");
    }

    @Test
    void aUserWithoutTemporaryTablesIsRefused() {
        TestDatabase database = PostgresServer.shared().newDatabase();
        database.execute("REVOKE TEMPORARY ON DATABASE " + database.name() + " FROM PUBLIC");
        assertThatThrownBy(() -> open(database.asNewRole().login(), ZONE))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("Grant TEMPORARY");
    }
}
