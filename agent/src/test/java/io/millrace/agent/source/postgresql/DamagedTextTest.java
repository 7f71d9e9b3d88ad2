package io.millrace.agent.source.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.time.DateTimeException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Row text of another shape reaches the parsers as a value of the wrong type. They give a sound cell, or refuse it. */
class DamagedTextTest {
    private static final List<String> VALUES = List.of(
            "t",
            "-32768",
            "1.5e300",
            "12345.678",
            "NaN",
            "\\x00ff",
            "2024-02-29",
            "0044-03-15 BC",
            "23:59:59.999999",
            "2024-02-29 10:20:30.5+00",
            "1 year -2 mons 3 days -04:05:06.7",
            "$1,234.50",
            "{\"a\": 1}",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
            "{1,NULL,3}",
            "[0:1][1:1]={{\"a,\\\"\"},{b}}");

    private static final String SIGNS = "{}[]:,\"\\.-+e09 ";

    @Property(tries = 20_000, seed = "1")
    void anyTextAsAnyType(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(VALUES.get(random.nextInt(VALUES.size())));
        for (int edits = random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(3),
                    random.nextBoolean() ? "" : "" + SIGNS.charAt(random.nextInt(SIGNS.length())));
        }
        ColumnType scalar = ColumnType.of(List.of(Kind.values()).get(random.nextInt(Kind.values().length)));
        ColumnType type = random.nextInt(3) == 0 ? scalar.asArray() : scalar;
        byte[] bytes = text.toString().getBytes(UTF_8);
        RowBuffer row = new RowBuffer();

        Throwable refusal = catchThrowable(() -> new TextCells()
                .write(new ValueType(type, false, false, (byte) ',', null, ""), bytes, 0, bytes.length, row));

        if (refusal == null) {
            assertThat(RowReader.plainCells(row.array(), 0, row.size()))
                    .as("%s as %s", text, type)
                    .isOne();
        } else {
            assertThat(refusal)
                    .as("%s as %s", text, type)
                    .isInstanceOfAny(
                            IllegalArgumentException.class,
                            IndexOutOfBoundsException.class,
                            DateTimeException.class,
                            ArithmeticException.class,
                            UndecodableException.class);
        }
    }
}
