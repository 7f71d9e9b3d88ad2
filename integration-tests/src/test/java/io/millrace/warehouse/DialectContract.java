package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.proto.Micros;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each form of {@link Dialect} means the same in every engine. */
interface DialectContract {
    Bench bench();

    /** Another warehouse on the same database. */
    Warehouse openIn(ZoneId timezone);

    @Test
    default void updatesAndThenDeletesTheSameRows() {
        Table target = bench().notes("target", "(1, 'a'), (2, 'b'), (3, 'c')");
        Table source = bench().notes("source", "(1, 'x'), (2, 'y'), (2, 'z'), (9, 'z')");
        Session session = bench().session();
        Dialect dialect = bench().dialect();
        session.commit();
        String once = "(SELECT id, min(note) AS note FROM " + bench().name(source) + " GROUP BY id)";
        assertThat(session.update(dialect.update(target, Map.of("note", "t.note || s.note"), once, "t.id = s.id")))
                .isEqualTo(2);
        assertThat(session.update(dialect.delete(target, bench().name(source), "t.id = s.id AND t.note = 'by'")))
                .isEqualTo(1);
        session.commit();
        assertThat(bench().rows("SELECT * FROM %s ORDER BY id", target)).containsExactly("1|ax", "3|c");
    }

    @Test
    default void createsATableLikeAQueryWithoutRunningIt() {
        Table source = bench().notes("source", "(1, 'not a number')");
        Table copy = new Table(bench().schema(), "copy");
        bench().session()
                .update(bench().dialect()
                        .createTableLike(
                                copy,
                                "SELECT id, CAST(note AS INTEGER) AS n FROM " + bench().name(source) + " -- why"));
        assertThat(bench().session().columns(copy)).containsExactly("id", "n");
        assertThat(bench().rows("SELECT * FROM %s", copy)).isEmpty();
    }

    @Test
    default void changesATypeKeepingOrDroppingItsValues() {
        Table table = bench().notes("t", "(7, 'a')");
        Session session = bench().session();
        session.commit();
        session.update(
                bench().dialect().changeType(table, "id", bench().dialect().type(ColumnType.of(Kind.INT64)), true));
        session.update(bench().dialect()
                .changeType(
                        table,
                        "note",
                        bench().dialect().type(ColumnType.of(Kind.UUID).asArray()),
                        false));
        List<StoredColumn> id = List.of(new StoredColumn("id", Kind.INT64));
        session.bulk(table, id).row(new RowBuffer().longCell(1L << 40));
        session.update(
                bench().dialect().changeType(table, "id", bench().dialect().type(ColumnType.of(Kind.DECIMAL)), true));
        session.commit();
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactlyInAnyOrder("7|NULL", "1099511627776|NULL");
    }

    @Test
    default void aUniqueIndexRefusesATakenKeyIfTheEngineSaysSo() {
        Table table = bench().notes("t", "(1, 'a')");
        Session session = bench().session();
        Dialect dialect = bench().dialect();
        dialect.dropIndex(table, "t \"key\"").forEach(session::update);
        dialect.createIndex(table, "t \"key\"", List.of("id"), true).forEach(session::update);
        dialect.createIndex(table, "t_note", List.of("note", "id"), false).forEach(session::update);
        session.commit();
        if (dialect.enforcesKeys()) {
            session.bulk(table, Cells.NOTE).row(Cells.note(1, "a"));
            assertThatThrownBy(session::commit).matches(failure -> session.isDuplicateKey((DatabaseException) failure));
            session.rollback();
        }
        dialect.dropIndex(table, "t \"key\"").forEach(session::update);
        session.bulk(table, Cells.NOTE).row(Cells.note(1, "a"));
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactly("1|a", "1|a");
    }

    @Test
    default void differsSeesWhatEqualityHides() {
        ColumnType number = ColumnType.of(Kind.FLOAT64);
        assertThat(differs(number, "'0'", "'-0'")).isTrue();
        assertThat(differs(number, "'NaN'", "'NaN'")).isFalse();
        assertThat(differs(number, "NULL", "NULL")).isFalse();
        assertThat(differs(number, "NULL", "'0'")).isTrue();
        assertThat(differs(number.asArray(), "ARRAY['0']", "ARRAY['-0']")).isTrue();
        assertThat(differs(ColumnType.of(Kind.INTERVAL), "'1 day'", "'24 hours'"))
                .isTrue();
        assertThat(differs(ColumnType.of(Kind.INTERVAL).asArray(), "ARRAY['1 month']", "ARRAY['30 days']"))
                .isTrue();
        assertThat(differs(ColumnType.of(Kind.DECIMAL), "'1.0'", "'1.00'")).isTrue();
        assertThat(differs(ColumnType.of(Kind.JSON), "'{}'", "'{ }'")).isTrue();
        assertThat(differs(ColumnType.of(Kind.JSON), "'null'", "NULL")).isTrue();
        assertThat(differs(ColumnType.of(Kind.TEXT).asArray(), "ARRAY[NULL]", "ARRAY['NULL']"))
                .isTrue();
        assertThat(differs(ColumnType.of(Kind.TEXT).asArray(), "ARRAY[NULL]", "ARRAY[NULL]"))
                .isFalse();
    }

    @Test
    default void anUpdateStoresAValueThatEqualsTheOldOneButDiffers() {
        List<StoredColumn> columns =
                List.of(new StoredColumn("n", Kind.FLOAT64), new StoredColumn("span", Kind.INTERVAL));
        Table table = bench().create("t", columns);
        Session session = bench().session();
        session.update("INSERT INTO " + bench().name(table) + " VALUES (0, INTERVAL '1 month')");
        session.commit();
        Table stage = session.scratch("stage", "SELECT * FROM " + bench().name(table));
        RowBuffer row =
                new RowBuffer().doubleCell(-0d).putInt(16).putLong(0).putInt(30).putInt(0);
        session.bulk(stage, columns).row(row);
        String differs = bench().dialect().differs(List.of("t.n", "t.span"), List.of("s.n", "s.span"));
        session.update(
                bench().dialect().update(table, Map.of("n", "s.n", "span", "s.span"), bench().name(stage), differs));
        session.commit();
        assertThat(bench().scan(table, columns)).containsExactly(row.toArray());
    }

    @Test
    default void differsTakesTheColumnsOfAWideTable() {
        List<StoredColumn> columns = IntStream.range(0, 1200)
                .mapToObj(i -> new StoredColumn("c" + i, Kind.INT16))
                .toList();
        Table table = bench().create("t", columns);
        bench().session().update("INSERT INTO " + bench().name(table) + " (c1199) VALUES (1), (2)");
        String differs = bench().dialect()
                .differs(
                        columns.stream().map(column -> "t." + column.name()).toList(),
                        columns.stream().map(column -> "s." + column.name()).toList());
        assertThat(bench().rows("SELECT t.c1199, s.c1199 FROM %s t, %s s WHERE " + differs, table, table))
                .containsExactlyInAnyOrder("1|2", "2|1");
    }

    @Test
    default void addsMicrosecondsExactlyOverAnySpan() {
        Dialect dialect = bench().dialect();
        List<Instant> instants = Stream.of(
                        "-0100-01-01T00:00:00Z",
                        "0001-01-01T00:00:00Z",
                        "1900-01-01T00:00:00Z",
                        "2018-02-18T01:59:59.999999Z",
                        "2018-02-18T02:00:00Z",
                        "9999-12-31T00:00:00.000001Z",
                        "+10000-01-01T00:00:00Z")
                .map(Instant::parse)
                .toList();
        for (Instant from : instants) {
            for (Instant to : instants) {
                String moved =
                        dialect.plusMicros(dialect.timestamp(from), Micros.of(to) + " - (" + Micros.of(from) + ")");
                assertThat(bench().holds(moved + " = " + dialect.timestamp(to)))
                        .as("%s to %s", from, to)
                        .isTrue();
            }
        }
    }

    /** Clocks change at midnight in these zones: an hour before or after it is skipped or repeated. */
    @Test
    default void aDayEndsJustBeforeTheNextBeginsInTheSessionsZone() {
        Map<String, List<String>> days = Map.of(
                "America/Sao_Paulo", List.of("2018-02-17", "2018-11-03", "2018-11-04"),
                "America/Havana", List.of("2020-10-31", "2020-11-01"),
                "Asia/Dhaka", List.of("2009-06-19"),
                "Asia/Kathmandu", List.of("2024-02-29"),
                "UTC", List.of("9999-12-30"),
                "UTC+05:30", List.of("2024-01-01"),
                "-03:30", List.of("2024-01-01"));
        days.forEach((name, dates) -> {
            ZoneId zone = ZoneId.of(name);
            try (Warehouse warehouse = openIn(zone);
                    Session session = warehouse.open()) {
                for (String date : dates) {
                    Instant end = LocalDate.parse(date)
                            .plusDays(1)
                            .atStartOfDay(zone)
                            .toInstant()
                            .minusNanos(1000);
                    String same = warehouse.dialect().endOfDay("DATE '" + date + "'") + " = "
                            + warehouse.dialect().timestamp(end);
                    assertThat(bench().through(session).holds(same))
                            .as("%s in %s", date, zone)
                            .isTrue();
                }
            }
        });
        assertThat(bench().holds(bench().dialect().endOfDay("CAST(NULL AS DATE)") + " IS NULL"))
                .isTrue();
        assertThat(bench().holds(bench().dialect().endOfDay("DATE 'infinity'") + " = TIMESTAMPTZ 'infinity'"))
                .isTrue();
    }

    @Test
    default void oddNamesStayNames() {
        List<String> names = Stream.of(
                        "select",
                        "a\"b",
                        "it's",
                        "why?",
                        "$1 %s $$",
                        "{fn x}",
                        "a.b; --",
                        "back\\slash",
                        "é".repeat(31) + "x",
                        "rowid",
                        "xmin")
                .filter(name -> !bench().dialect().reservedColumns().contains(name))
                .toList();
        Session session = bench().session();
        for (String name : names) {
            List<StoredColumn> columns = List.of(
                    new StoredColumn(name, Kind.TEXT),
                    new StoredColumn("span", Kind.INTERVAL),
                    new StoredColumn("host", ColumnType.textOf("inet")));
            Table table = bench().create(name, columns);
            String column = bench().dialect().quote(name);
            Table scratch = session.scratch(name, "SELECT " + column + " FROM " + bench().name(table));
            session.bulk(table, columns)
                    .row(new RowBuffer().textCell("old").nullCell().nullCell());
            session.bulk(scratch, columns.subList(0, 1)).row(new RowBuffer().textCell("new"));
            session.update(
                    bench().dialect()
                            .update(table, Map.of(name, "s." + column), bench().name(scratch), "t." + column + " = ?"),
                    "old");
            assertThat(session.columns(table)).containsExactly(name, "span", "host");
            assertThat(bench().scan(table, columns))
                    .containsExactly(new RowBuffer()
                            .textCell("new")
                            .nullCell()
                            .nullCell()
                            .toArray());
        }
        session.commit();
    }

    private boolean differs(ColumnType type, String left, String right) {
        String cast = "CAST(%s AS " + bench().dialect().type(type) + ")";
        String condition =
                bench().dialect().differs(List.of("1", cast.formatted(left)), List.of("1", cast.formatted(right)));
        assertThat(bench().holds(condition + " IS NULL")).isFalse();
        return bench().holds(condition);
    }
}
