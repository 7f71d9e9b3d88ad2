package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.proto.row.ArrayCell;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.source.PostgresCapture.Change;
import io.millrace.source.PostgresCapture.Row;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type gives the same cells from a range and from either trigger function, whatever the writer's settings. */
class PostgresTypesTest {
    private static final String AWKWARD_SETTINGS = """
            SET extra_float_digits = -12; SET bytea_output = escape; SET IntervalStyle = sql_standard;
            SET TimeZone = 'Asia/Kolkata'; SET search_path = ''; SET quote_all_identifiers = on;
            DO $$ BEGIN
                SET LOCAL DateStyle = 'SQL, DMY'; SET LOCAL client_encoding = 'LATIN1';
                INSERT INTO public.t SELECT * FROM samples.sample;
                INSERT INTO public.with_text SELECT *, '::1' FROM samples.sample;
                SET LOCAL DateStyle = 'ISO'; SET LOCAL client_encoding = 'UTF8';
            END $$""";

    private static PostgresCapture capture;

    /** A value is its input, or {@code input => cell} where the cell reads differently. */
    record Sample(String sqlType, ColumnType type, List<String> values) {
        Map<String, String> cellsByLiteral() {
            Map<String, String> cells = new LinkedHashMap<>();
            for (String value : values) {
                String[] sides = value.split(" => ", -1);
                cells.put("'" + sides[0].replace("'", "''") + "'", sides[sides.length - 1]);
            }
            return cells;
        }

        @Override
        public String toString() {
            return sqlType;
        }
    }

    @BeforeAll
    static void createTypes() {
        capture = new PostgresCapture();
        capture.database.execute("""
                CREATE SCHEMA samples; CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION seg;
                CREATE TYPE mood AS ENUM ('sad', 'so, "so"', 'NULL', '');
                CREATE TYPE pair AS (at timestamptz, f float8, b bytea);
                CREATE DOMAIN price AS numeric(7,2); CREATE DOMAIN cost AS price; CREATE DOMAIN numbers AS int[]""");
    }

    @AfterAll
    static void disconnect() {
        capture.close();
    }

    static Stream<Sample> samples() {
        ColumnType text = ColumnType.of(Kind.TEXT);
        return Stream.of(
                sample("boolean", Kind.BOOLEAN, "true", "false"),
                sample("int2", Kind.INT16, "-32768", "32767", "0"),
                sample("int4", Kind.INT32, "-2147483648", "2147483647"),
                sample("int8", Kind.INT64, "-9223372036854775808", "9223372036854775807"),
                sample("oid", Kind.INT64, "4294967295", "0"),
                sample("float4", Kind.FLOAT32, "1.4E-45", "3.4028235E38", "-0.0", "NaN", "-Infinity", "0.1"),
                sample(
                        "float8",
                        Kind.FLOAT64,
                        "4.9E-324",
                        "1.7976931348623157E308",
                        "-0.0",
                        "NaN",
                        "Infinity",
                        "1.23456789"),
                sample(
                        "numeric",
                        Kind.DECIMAL,
                        "0",
                        "0.000",
                        "-10000.00010",
                        "NaN",
                        "Infinity",
                        "-Infinity",
                        "9".repeat(900) + ".01",
                        "0.00000000001"),
                sample("numeric(12,2)", ColumnType.decimal(12, 2), "1 => 1.00", "-9999999999.99"),
                sample("public.cost", ColumnType.decimal(7, 2), "12.5 => 12.50"),
                sample(
                        "money",
                        ColumnType.decimal(19, 2),
                        "-92233720368547758.08",
                        "92233720368547758.07",
                        "0.00",
                        "-0.05"),
                sample(
                        "text",
                        text,
                        "",
                        " ",
                        "NULL",
                        "a,b",
                        "\"",
                        "\"\"",
                        "\\",
                        "(x)",
                        "{y}",
                        "line\nbreak",
                        "東京 😀",
                        "x".repeat(20_000)),
                sample("varchar(5)", text, "é "),
                sample("char(4)", ColumnType.textOf("bpchar"), "ab => ab  "),
                sample("name", ColumnType.textOf("name"), "a b"),
                sample("\"char\"", ColumnType.textOf("char"), "x"),
                sample("public.citext", text, "MiXed"),
                sample("public.mood", text, "sad", "so, \"so\"", "NULL", ""),
                sample("bytea", Kind.BYTES, "\\x", "\\x00ff5c22"),
                sample(
                        "date",
                        Kind.DATE,
                        "2024-02-29",
                        "4713-01-01 BC => -4712-01-01",
                        "0001-12-31 BC => 0000-12-31",
                        "5874897-12-31 => +5874897-12-31",
                        "infinity",
                        "-infinity"),
                sample("time", Kind.TIME, "00:00:00", "24:00:00", "23:59:59.999999", "01:02:03.04"),
                sample(
                        "timestamp",
                        Kind.TIMESTAMP,
                        "1999-12-31 23:59:59.999999",
                        "294276-12-31 23:59:59.999999 => +294276-12-31 23:59:59.999999",
                        "0044-03-15 12:00:00.5 BC => -0043-03-15 12:00:00.5",
                        "infinity",
                        "-infinity"),
                sample(
                        "timestamptz",
                        Kind.TIMESTAMPTZ,
                        "2025-03-30 01:30:00.000001+00",
                        "1800-01-01 00:00:00+00",
                        "0044-03-15 12:00:00+00 BC => -0043-03-15 12:00:00+00",
                        "-infinity"),
                sample(
                        "interval",
                        Kind.INTERVAL,
                        "0 => 0 months 0 days 0 microseconds",
                        "1 day => 0 months 1 days 0 microseconds",
                        "-1 years -2 mons +3 days -00:00:00.5 => -14 months 3 days -500000 microseconds",
                        "178000000 years 1 mon -2147483648 days +100000:00:01 => 2136000001 months -2147483648 days 360000001000000 microseconds"),
                sample("uuid", Kind.UUID, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
                sample("json", Kind.JSON, "null", "{\"b\":1,  \"b\":\"\\\"\"}"),
                sample("jsonb", Kind.JSONB, "null", "{\"b\":1.0,\"a\":[]} => {\"a\": [], \"b\": 1.0}"),
                asText("inet", "10.0.0.1", "10.0.0.0/8", "::1"),
                asText("macaddr", "08:00:2b:01:02:03"),
                asText("tsvector", "'a':1 'it''s':2", ""),
                asText("tstzrange", "[\"2024-01-01 00:00:00+00\",)", "empty"),
                asText("int4multirange", "{[1,3),[5,7)}"),
                asText("timetz", "12:00:00+05:30"),
                asText("varbit", "0101", ""),
                asText("xml", "<a b=\"c\">é</a>"),
                asText("box", "(1.23456789,2),(0,0)"),
                asText("int2vector", "1 2"),
                asText("regclass", "pg_class", "samples.sample"),
                sample("bit(3)", ColumnType.textOf("bit"), "101"),
                sample("public.pair", text, "(,,)", "(\"2024-01-01 00:00:00+00\",1.23456789,\"\\\\x41\")"),
                sample("public.hstore", text, "\"a\"=>NULL"),
                sample("public.seg", text, "1 .. 2"),
                sample(
                        "int4[]",
                        ColumnType.of(Kind.INT32).asArray(),
                        "{}",
                        "{NULL}",
                        "{{1,NULL},{3,4}}",
                        "[-2:-1][0:2]={{1,2,3},{4,5,6}}",
                        "{{{{{{1}}}}}}"),
                sample("public.numbers", ColumnType.of(Kind.INT32).asArray(), "{1,2}"),
                sample("public.numbers[]", text.asArray(), "{\"{1,2}\",NULL}"));
    }

    static Stream<Sample> arrays() {
        return samples()
                .filter(sample -> !sample.type().array() && !sample.sqlType().equals("int2vector"));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void valuesArriveExactly(Sample sample) {
        List<String> expected = fill(sample);

        assertThat(captureBothWays(sample.type())).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("arrays")
    void arraysKeepTheirElements(Sample sample) {
        List<String> expected = fill(sample);
        capture.database.execute("""
                CREATE TABLE samples.gathered AS SELECT 0 AS id, array_agg(v ORDER BY id)::%s[] AS v FROM samples.sample;
                ALTER TABLE samples.sample DROP v, ADD v %1$s[]; TRUNCATE samples.sample;
                INSERT INTO samples.sample TABLE samples.gathered; DROP TABLE samples.gathered""".formatted(sample.sqlType()));

        captureBothWays(sample.type().asArray());

        byte[] row = HexFormat.of()
                .parseHex(capture.read("t", PostgresCapture.PLENTY).get(0).bytes());
        RowReader cell = new RowReader().reset(row, 8, row.length - 8);
        cell.next();
        assertThat(BigEndian.getInt(row, cell.offset() + 8))
                .isEqualTo(sample.type().kind().typeId());
        List<String> elements = new ArrayList<>();
        for (RowReader element = ArrayCell.elements(cell, new RowReader()); element.next(); ) {
            elements.add(elements.size() + "|" + CellText.of(sample.type(), element));
        }
        assertThat(elements).isEqualTo(expected);
    }

    @Test
    void anOddScaleBecomesOneThatWarehousesHave() {
        assumeTrue(capture.majorVersion() >= 15);

        valuesArriveExactly(sample("numeric(2,-3)", ColumnType.decimal(5, 0), "12345 => 12000"));
        valuesArriveExactly(sample("numeric(2,5)", ColumnType.decimal(5, 5), "0.00012"));
    }

    @Test
    void anIntervalMayBeInfinite() {
        assumeTrue(capture.majorVersion() >= 17);

        valuesArriveExactly(sample(
                "interval",
                Kind.INTERVAL,
                "infinity => 2147483647 months 2147483647 days 9223372036854775807 microseconds",
                "-infinity => -2147483648 months -2147483648 days -9223372036854775808 microseconds"));
    }

    @Test
    void anArrayThatLostItsNullEqualsOneThatNeverHadIt() {
        try (PostgresCapture other = new PostgresCapture()) {
            other.start("CREATE TABLE t (v int[])");
            other.database.execute(
                    "INSERT INTO t VALUES ('{NULL}'); UPDATE t SET v[1] = 1; INSERT INTO t VALUES ('{1}')");

            List<Row> rows = other.read("t", PostgresCapture.PLENTY);
            assertThat(rows)
                    .hasSize(2)
                    .containsOnly(other.cut(PostgresCapture.PLENTY).get(2).row());
        }
    }

    /** Returns the rows that the samples should give. */
    private static List<String> fill(Sample sample) {
        List<String> expected = new ArrayList<>();
        Map<String, String> cells = sample.cellsByLiteral();
        cells.put("NULL", "NULL");
        StringBuilder statements = new StringBuilder(
                "DROP TABLE IF EXISTS samples.sample, t, with_text; CREATE TABLE samples.sample (id int, v "
                        + sample.sqlType() + ");");
        cells.forEach((literal, cell) -> {
            statements.append("INSERT INTO samples.sample VALUES (" + expected.size() + ", " + literal + ");");
            expected.add(expected.size() + "|" + cell);
        });
        capture.database.execute(statements.toString());
        return expected;
    }

    /** An inet column makes the second table's trigger record text. */
    private static List<String> captureBothWays(ColumnType type) {
        capture.start("""
                CREATE TABLE t (LIKE samples.sample, PRIMARY KEY (id));
                CREATE TABLE with_text (LIKE samples.sample, address inet, PRIMARY KEY (id))""");
        capture.database.execute(AWKWARD_SETTINGS);
        List<Row> plain = capture.read("t", PostgresCapture.PLENTY);
        List<Row> besideText = capture.read("with_text", PostgresCapture.PLENTY);

        assertThat(capture.describe("t").shape().columns().get(1).type()).isEqualTo(type);
        assertThat(capture.cut(PostgresCapture.PLENTY).stream().map(Change::row))
                .containsExactlyElementsOf(
                        Stream.concat(plain.stream(), besideText.stream()).toList());
        assertThat(besideText.stream().map(Row::bytes))
                .containsExactlyElementsOf(plain.stream()
                        .map(row -> row.bytes() + "000000033a3a31")
                        .toList());
        return plain.stream().map(Row::text).toList();
    }

    private static Sample asText(String sqlType, String... values) {
        return sample(sqlType, ColumnType.textOf(sqlType), values);
    }

    private static Sample sample(String sqlType, Kind kind, String... values) {
        return sample(sqlType, ColumnType.of(kind), values);
    }

    private static Sample sample(String sqlType, ColumnType type, String... values) {
        return new Sample(sqlType, type, List.of(values));
    }
}
