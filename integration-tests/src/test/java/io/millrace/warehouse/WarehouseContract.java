package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every warehouse must do. An engine extends this, opens itself, and declares what it cannot hold. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WarehouseContract implements ValuesContract, DialectContract, SessionContract, QueryContract {
    /** Not the JVM's zone, and with summer time until 2019. */
    static final ZoneId ZONE = ZoneId.of("America/Sao_Paulo");

    private TestDatabase database;
    private Warehouse warehouse;
    private Bench bench;
    private int schemas;

    /** An empty database, which may keep files in the folder. */
    abstract TestDatabase newDatabase(Path folder);

    abstract Warehouse open(Login login, ZoneId timezone);

    @BeforeAll
    void openWarehouse(@TempDir Path folder) {
        database = newDatabase(folder);
        warehouse = openIn(ZONE);
    }

    @AfterAll
    void closeWarehouse() {
        warehouse.close();
    }

    @BeforeEach
    void openSession() {
        bench = new Bench(warehouse, warehouse.open(), "schema_" + ++schemas);
        bench.session().update("CREATE SCHEMA IF NOT EXISTS " + bench.schema());
        bench.session().commit();
    }

    @AfterEach
    void closeSession() {
        bench.session().close();
    }

    @Override
    public Bench bench() {
        return bench;
    }

    @Override
    public Warehouse openIn(ZoneId timezone) {
        return open(database.login(), timezone);
    }

    TestDatabase database() {
        return database;
    }

    /** An engine may compress what it writes to disk by equality, and so lose the sign of a zero. */
    @Test
    void committedValuesOutlastClosingTheWarehouse(@TempDir Path folder) {
        Login login = newDatabase(folder).login();
        ColumnType number = ColumnType.of(Kind.FLOAT64);
        List<StoredColumn> columns = List.of(
                new StoredColumn("mixed", number),
                new StoredColumn("negative", number),
                new StoredColumn("runs", Kind.FLOAT32),
                new StoredColumn("span", Kind.INTERVAL));
        List<byte[]> rows = IntStream.range(0, 5000)
                .mapToObj(i -> new RowBuffer()
                        .doubleCell(i % 2 == 0 ? 0d : -0d)
                        .doubleCell(-0d)
                        .floatCell(i < 2000 ? 0f : i < 4000 ? -0f : 1f)
                        .putInt(16)
                        .putLong(0)
                        .putInt(i < 2000 ? 30 : 0)
                        .putInt(i < 2000 ? 0 : 1)
                        .toArray())
                .toList();
        Table table;
        try (Warehouse first = open(login, ZONE);
                Session session = first.open()) {
            session.update("CREATE SCHEMA s");
            table = new Bench(first, session, "s").create("t", columns);
            RowSink sink = session.bulk(table, columns);
            rows.forEach(row -> sink.row(row, 0, row.length));
            session.commit();
        }
        try (Warehouse second = open(login, ZONE);
                Session session = second.open()) {
            List<byte[]> read = new Bench(second, session, "s").scan(table, columns);
            assertThat(read.stream().map(HexFormat.of()::formatHex).distinct())
                    .containsExactlyInAnyOrderElementsOf(rows.stream()
                            .map(HexFormat.of()::formatHex)
                            .distinct()
                            .toList());
            assertThat(Cells.digests(columns, read)).isEqualTo(Cells.digests(columns, rows));
        }
    }
}
