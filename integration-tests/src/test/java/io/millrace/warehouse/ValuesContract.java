package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Values arrive exactly, or the engine says beforehand that it cannot hold them. */
interface ValuesContract {
    Bench bench();

    /** The {@link Sample#label} of each sample that the engine cannot hold. */
    Set<String> misfits();

    /** Whether arrays may have several dimensions, and start anywhere. */
    boolean holdsEveryArrayShape();

    @Test
    default void refusesOnlyWhatItCannotHold() {
        List<Sample> samples =
                Sample.byType().values().stream().flatMap(List::stream).toList();
        assertThat(Sample.byType().keySet()).map(ColumnType::kind).contains(Kind.values());
        assertThat(samples.stream().filter(sample -> !fits(sample.type(), sample.cell())))
                .map(Sample::label)
                .containsExactlyInAnyOrderElementsOf(misfits());
        assertThat(samples.stream()
                        .filter(sample -> !fits(
                                sample.type().asArray(),
                                Cells.array(sample.type().kind(), List.of(sample.cell()), 1, 1))))
                .map(Sample::label)
                .containsExactlyInAnyOrderElementsOf(misfits());
    }

    @TestFactory
    default Stream<DynamicTest> extremesComeBackExactlyAndReadAsThemselvesInSql() {
        return eachType((type, samples) -> {
            Table table = roundTrip(type, samples.stream().map(Sample::cell).toList());
            Dialect dialect = bench().dialect();
            for (int id = 0; id < samples.size(); id++) {
                if (samples.get(id).isLiteral()) {
                    String literal =
                            "CAST('" + samples.get(id).text().replace("'", "''") + "' AS " + dialect.type(type) + ")";
                    String select = "SELECT id FROM " + bench().name(table) + " WHERE NOT "
                            + dialect.differs(List.of("v"), List.of(literal));
                    assertThat(bench().session().query(select, row -> row.getInt(1)))
                            .as(literal)
                            .containsExactly(id);
                }
            }
        });
    }

    @TestFactory
    default Stream<DynamicTest> arraysOfExtremesComeBackExactly() {
        return eachType((type, samples) -> {
            List<RowBuffer> all =
                    new ArrayList<>(samples.stream().map(Sample::cell).toList());
            RowBuffer one = all.get(0);
            all.add(new RowBuffer().nullCell());
            Kind kind = type.kind();
            List<RowBuffer> arrays =
                    new ArrayList<>(List.of(Cells.array(kind, List.of()), Cells.array(kind, all, all.size(), 1)));
            for (RowBuffer odd :
                    List.of(Cells.array(kind, List.of(one), 1, 0), Cells.array(kind, List.of(one, one), 2, 1, 1, 1))) {
                assertThat(fits(type.asArray(), odd)).isEqualTo(holdsEveryArrayShape());
                if (holdsEveryArrayShape()) {
                    arrays.add(odd);
                }
            }
            roundTrip(type.asArray(), arrays);
        });
    }

    @Test
    default void randomDecimalsOfEveryScaleComeBackExactly() {
        Random random = new Random(7);
        for (int scale = 0; scale <= 38; scale++) {
            for (int precision : scale <= 18 ? List.of(18, 38) : List.of(38)) {
                ColumnType type = ColumnType.decimal(precision, scale);
                List<RowBuffer> cells = new ArrayList<>();
                for (int i = 0; i < 40; i++) {
                    BigInteger digits =
                            new BigInteger(1 + random.nextInt(130), random).mod(BigInteger.TEN.pow(precision));
                    RowBuffer cell = new RowBuffer();
                    Decimals.write(cell, new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale));
                    assertThat(fits(type, cell)).isTrue();
                    cells.add(cell);
                }
                roundTrip(type, cells);
                bench().session().rollback();
            }
        }
    }

    @Test
    default void rowsOfManyMegabytesComeBackExactly() {
        byte[] noise = new byte[20 << 20];
        new Random(1).nextBytes(noise);
        roundTrip(ColumnType.of(Kind.BYTES), List.of(new RowBuffer().cell(new byte[1]), new RowBuffer().cell(noise)));
        bench().session().rollback();
        roundTrip(ColumnType.of(Kind.TEXT), List.of(new RowBuffer().textCell("é𝄞".repeat(1 << 20))));
    }

    @Test
    default void manyArraysWithNullsComeBackExactly() {
        Random random = new Random(2);
        List<RowBuffer> arrays = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            List<RowBuffer> elements = random.ints(1 + random.nextInt(9), 0, 20)
                    .mapToObj(length ->
                            length == 0 ? new RowBuffer(4).nullCell() : new RowBuffer(32).textCell("x".repeat(length)))
                    .toList();
            arrays.add(Cells.array(Kind.TEXT, elements, elements.size(), 1));
        }
        roundTrip(ColumnType.of(Kind.TEXT).asArray(), arrays);
    }

    /** A bulk interface that reuses its memory can leave an earlier value's tail behind a shorter one. */
    @Test
    default void shortTextAfterLongerTextStillEqualsItself() {
        Table table = bench().create("t", Cells.NOTE);
        RowSink sink = bench().session().bulk(table, Cells.NOTE);
        for (int id = 0; id < 10_000; id++) {
            sink.row(Cells.note(id, id < 5000 ? "long" + id : "a"));
        }
        assertThat(bench().rows("SELECT count(*), count(DISTINCT note) FROM %s WHERE note = 'a'", table))
                .containsExactly("5000|1");
        assertThat(bench().rows("SELECT count(DISTINCT note) FROM %s", table)).containsExactly("5001");
    }

    @Test
    default void parametersAndTimesDoNotPassThroughTheZoneOfTheJvm() {
        Table table = bench().create(
                        "t",
                        new StoredColumn("s", Kind.TEXT),
                        new StoredColumn("n", Kind.INT64),
                        new StoredColumn("b", Kind.BYTES),
                        new StoredColumn("t", Kind.TIMESTAMPTZ),
                        new StoredColumn("z", Kind.TIMESTAMPTZ));
        Session session = bench().session();
        for (String text : List.of(
                "2021-03-14T02:30:00.000001Z",
                "2021-03-14T05:45:00Z",
                "2021-11-07T04:00:00Z",
                "2021-11-07T05:00:00Z",
                "1900-01-01T00:00:00Z")) {
            OffsetDateTime time = OffsetDateTime.parse(text);
            session.update(
                    "INSERT INTO " + bench().name(table) + " VALUES (?, ?, ?, ?, ?)",
                    text,
                    1L << 40,
                    new byte[] {0, -1},
                    time,
                    null);
            String select = "SELECT n, b, t, z FROM " + bench().name(table) + " WHERE s = ? AND t = "
                    + bench().dialect().timestamp(time.toInstant());
            List<List<Object>> found = session.query(
                    select,
                    row -> Arrays.asList(
                            row.getLong(1),
                            HexFormat.of().formatHex(row.getBytes(2)),
                            row.getObject(3, OffsetDateTime.class).toInstant(),
                            row.getObject(4)),
                    text);
            assertThat(found).containsExactly(Arrays.asList(1L << 40, "00ff", time.toInstant(), null));
        }
    }

    private Stream<DynamicTest> eachType(BiConsumer<ColumnType, List<Sample>> test) {
        return Sample.byType().entrySet().stream()
                .map(each -> DynamicTest.dynamicTest(each.getKey().toString(), () -> {
                    try {
                        test.accept(
                                each.getKey(),
                                each.getValue().stream()
                                        .filter(sample -> fits(sample.type(), sample.cell()))
                                        .toList());
                    } finally {
                        bench().session().rollback();
                    }
                }));
    }

    private boolean fits(ColumnType type, RowBuffer cell) {
        Predicate<RowReader> limit = bench().dialect().limit(type);
        return limit == null || limit.test(Cells.first(cell));
    }

    /** Loads the cells and a NULL into column {@code v}, numbered by {@code id}, and checks that a scan gives them back. */
    private Table roundTrip(ColumnType type, List<RowBuffer> cells) {
        List<StoredColumn> columns = List.of(new StoredColumn("id", Kind.INT32), new StoredColumn("v", type));
        Table table = bench().create("t", columns);
        List<byte[]> rows = IntStream.rangeClosed(0, cells.size())
                .mapToObj(id -> new RowBuffer()
                        .intCell(id)
                        .put(id < cells.size() ? cells.get(id) : new RowBuffer().nullCell())
                        .toArray())
                .toList();
        RowSink sink = bench().session().bulk(table, columns);
        rows.forEach(row -> sink.row(row, 0, row.length));
        assertThat(Cells.digests(columns, bench().scan(table, columns)))
                .as("%s", type)
                .isEqualTo(Cells.digests(columns, rows));
        return table;
    }
}
