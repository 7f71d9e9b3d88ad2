package io.millrace.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.proto.Micros;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An extreme value of a type.
 *
 * @param text what an engine's own cast turns into this value, and the sample's name
 */
record Sample(ColumnType type, String text, RowBuffer cell) {
    private static final long DAY = 86_400_000_000L;

    /** No one text gives these values in every engine, so theirs is only a name. */
    boolean isLiteral() {
        return !text.startsWith("(");
    }

    String label() {
        String size = type.precision() == 0 ? "" : "(" + type.precision() + "," + type.scale() + ")";
        return type.kind() + size + " " + text;
    }

    static Map<ColumnType, List<Sample>> byType() {
        return Stream.of(numbers(), decimals(), strings(), times(), nativeText())
                .flatMap(Function.identity())
                .collect(Collectors.groupingBy(Sample::type, LinkedHashMap::new, Collectors.toList()));
    }

    private static Stream<Sample> numbers() {
        return Stream.of(
                        of(Kind.BOOLEAN, (row, text) -> row.booleanCell(Boolean.parseBoolean(text)), "true", "false"),
                        of(Kind.INT16, (row, text) -> row.shortCell(Short.parseShort(text)), "-32768", "0", "32767"),
                        of(Kind.INT32, (row, text) -> row.intCell(Integer.parseInt(text)), "-2147483648", "2147483647"),
                        of(
                                Kind.INT64,
                                (row, text) -> row.longCell(Long.parseLong(text)),
                                "-9223372036854775808",
                                "9223372036854775807"),
                        of(
                                Kind.FLOAT32,
                                (row, text) -> row.floatCell(Float.parseFloat(text)),
                                "0",
                                "-0",
                                "0.1",
                                "1.4e-45",
                                "3.4028235e38",
                                "NaN",
                                "Infinity",
                                "-Infinity"),
                        of(
                                Kind.FLOAT64,
                                (row, text) -> row.doubleCell(Double.parseDouble(text)),
                                "0",
                                "-0",
                                "0.30000000000000004",
                                "4.9e-324",
                                "1.7976931348623157e308",
                                "NaN",
                                "Infinity",
                                "-Infinity"))
                .flatMap(Function.identity());
    }

    private static Stream<Sample> decimals() {
        return Stream.of(
                        of(
                                ColumnType.decimal(12, 2),
                                Decimals::write,
                                "0.00",
                                "-0.01",
                                "10000.00",
                                "9999999999999999.99",
                                "10000000000000000.00",
                                "0.001",
                                "NaN"),
                        of(
                                ColumnType.decimal(18, 18),
                                Decimals::write,
                                "0.000000000000000001",
                                "-0.999999999999999999",
                                "1"),
                        of(
                                ColumnType.decimal(38, 0),
                                Decimals::write,
                                "9".repeat(38),
                                "-" + "9".repeat(38),
                                "18446744073709551616",
                                "-18446744073709551616",
                                "9223372036854775808"),
                        of(
                                ColumnType.decimal(30, 7),
                                Decimals::write,
                                "-1234567890123456789012345678901.1234567",
                                "0.0000001"),
                        of(ColumnType.decimal(3, -2), Decimals::write, "99900"),
                        of(ColumnType.decimal(2, 5), Decimals::write, "0.00099"),
                        of(ColumnType.decimal(39, 1), Decimals::write, "9".repeat(38) + ".9"),
                        of(
                                Kind.DECIMAL,
                                Decimals::write,
                                "0",
                                "1.500",
                                "-0." + "0".repeat(300) + "1",
                                "7".repeat(5000),
                                "NaN",
                                "Infinity",
                                "-Infinity"))
                .flatMap(Function.identity());
    }

    private static Stream<Sample> strings() {
        byte[] every = new byte[256];
        IntStream.range(0, every.length).forEach(i -> every[i] = (byte) i);
        return Stream.of(
                        of(
                                Kind.TEXT,
                                RowBuffer::textCell,
                                "",
                                " ",
                                "NULL",
                                "eleven long",
                                "twelve long.",
                                "thirteen long",
                                "it's \"\\\" {a,b}?\r\n\t",
                                "\uFEFFé𝄞\uFFFF",
                                "x".repeat(300)),
                        of(Kind.BYTES, (row, text) -> row.cell(text.getBytes(UTF_8)), "", "abc"),
                        Stream.of(sample(Kind.BYTES, "(every byte)", new RowBuffer().cell(every))),
                        of(
                                Kind.UUID,
                                (row, text) -> row.uuidCell(
                                        UUID.fromString(text).getMostSignificantBits(),
                                        UUID.fromString(text).getLeastSignificantBits()),
                                "00000000-0000-0000-0000-000000000000",
                                "ffffffff-ffff-ffff-ffff-ffffffffffff",
                                "80112233-4455-6677-8899-aabbccddeeff"),
                        of(
                                Kind.JSON,
                                RowBuffer::textCell,
                                "null",
                                " {\"b\":1.0,  \"b\" : 1e400}\n",
                                "\"\\u0000\\ud834\\udd1e\\\\ud800\"",
                                "\"\\ud800\"",
                                "\"\\udd1e\\ud834\""),
                        of(
                                Kind.JSONB,
                                (row, text) -> row.textCell("\1" + text),
                                "null",
                                "{\"a\": [1.10, \"é\"], \"bb\": {}}"))
                .flatMap(Function.identity());
    }

    private static Stream<Sample> times() {
        long first = -2_451_545 * DAY;
        Stream<Sample> timestamps = Stream.of(Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
                .flatMap(kind -> Stream.of(
                        micros(kind, "1999-12-31 23:59:59.999999+00", -1),
                        micros(kind, "2000-04-02 00:30:00+00", 92 * DAY + DAY / 48),
                        micros(kind, "1582-10-10 00:00:00+00", -152_389 * DAY),
                        micros(kind, "(first)", first),
                        micros(kind, "(last from 1970)", Long.MAX_VALUE - Micros.CELL_EPOCH - 1),
                        micros(kind, "(beyond the last from 1970)", Long.MAX_VALUE - Micros.CELL_EPOCH),
                        micros(kind, "(last)", 106_751_983 * DAY - 1),
                        micros(kind, "infinity", Long.MAX_VALUE),
                        micros(kind, "-infinity", Long.MIN_VALUE)));
        return Stream.concat(
                timestamps,
                Stream.of(
                        date("1970-01-01", -10_957),
                        date("0001-01-01", -730_119),
                        date("(first)", -2_451_545),
                        date("5874897-12-31", 2_145_031_948),
                        date("infinity", Integer.MAX_VALUE),
                        date("-infinity", Integer.MIN_VALUE),
                        micros(Kind.TIME, "00:00:00", 0),
                        micros(Kind.TIME, "23:59:59.999999", DAY - 1),
                        micros(Kind.TIME, "24:00:00", DAY),
                        interval("0 days", 0, 0, 0),
                        interval("24 hours", DAY, 0, 0),
                        interval("14 months -3 days 1 microsecond", 1, -3, 14),
                        interval("(large)", Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE),
                        interval("(small)", Long.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE),
                        interval("(infinite)", Long.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE)));
    }

    private static Stream<Sample> nativeText() {
        return """
                bpchar|ab  |
                inet|10.0.0.1|10.0.0.1/8|::1
                cidr|10.0.0.1/32|2001:db8::/32
                macaddr|08:00:2b:01:02:03
                macaddr8|08:00:2b:01:02:03:04:05
                bit|0101
                varbit||1
                xml|<a  b='1'/>text|<?xml version="1.0"?><a/>
                timetz|24:00:00-15:59|01:02:03.000004+05:30
                pg_lsn|16/B374D848
                tsvector|'a':1A 'it''s':2
                tsquery|'a' & !( 'b' <-> 'c':* )
                point|(0.30000000000000004,-0)
                line|{1,-1,0.1}
                lseg|[(0,0),(1,1e+300)]
                box|(1,1),(0,0)|(2,2),(0.1,0.1)
                path|[(0,0),(1,1)]|((0,0),(1,1))
                polygon|((0,0),(1,1),(2,0))
                circle|<(0,0),0.1>
                int4range|[1,5)|empty
                int8range|[9223372036854775806,)
                numrange|[1.50,2]
                daterange|[2020-01-02,infinity)
                tsrange|["2020-01-02 03:04:05",)
                tstzrange|["2020-01-02 03:04:05.000006+00",)
                int4multirange|{[1,2),[4,5)}|{}
                int8multirange|{[1,2)}
                nummultirange|{[1.0,2)}
                datemultirange|{[2020-01-02,)}
                tsmultirange|{["2020-01-02 03:04:05",)}
                tstzmultirange|{["2020-01-02 03:04:05+00",)}
                no such type); --|anything
                """.lines().map(line -> line.split("\\|", -1)).flatMap(parts ->
                of(ColumnType.textOf(parts[0]), RowBuffer::textCell, Arrays.copyOfRange(parts, 1, parts.length)));
    }

    private static Stream<Sample> of(Kind kind, BiConsumer<RowBuffer, String> writer, String... texts) {
        return of(ColumnType.of(kind), writer, texts);
    }

    private static Stream<Sample> of(ColumnType type, BiConsumer<RowBuffer, String> writer, String... texts) {
        return Stream.of(texts).map(text -> {
            RowBuffer cell = new RowBuffer();
            writer.accept(cell, text);
            return new Sample(type, text, cell);
        });
    }

    private static Sample date(String text, int days) {
        return sample(Kind.DATE, text, new RowBuffer().intCell(days));
    }

    private static Sample micros(Kind kind, String text, long micros) {
        return sample(kind, text, new RowBuffer().longCell(micros));
    }

    private static Sample interval(String text, long micros, int days, int months) {
        return sample(
                Kind.INTERVAL,
                text,
                new RowBuffer().putInt(16).putLong(micros).putInt(days).putInt(months));
    }

    private static Sample sample(Kind kind, String text, RowBuffer cell) {
        return new Sample(ColumnType.of(kind), text, cell);
    }
}
