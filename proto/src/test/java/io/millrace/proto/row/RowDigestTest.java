package io.millrace.proto.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class RowDigestTest {
    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT);
    private static final ColumnType DECIMAL = ColumnType.decimal(0, 0);

    /** Warehouses store these. If this fails, every mirror that exists would stop matching. */
    @Test
    void identitiesAndDigestsNeverChange() {
        ColumnType[] types = {ColumnType.of(Kind.INT64), TEXT, DECIMAL, TEXT, TEXT};
        RowBuffer row = new RowBuffer().longCell(42).textCell("é");
        Decimals.write(row, "1.50");
        row.nullCell().misfitCell("n/a");

        assertThat(List.of(
                        identity(digestOf(List.of(0, 1), types), row).toString(),
                        identity(digestOf(List.of(), types), row).toString(),
                        Long.toHexString(digest(digestOf(List.of(), types), row))))
                .containsExactly(
                        "079e0494-dff5-6e3c-6674-da0fef7b3556",
                        "82e5df93-626e-6182-1746-3ab9a25fde62",
                        "2e435c73597aa546");
    }

    @Property(seed = "1", tries = 300)
    void noTwoKeysJoinIntoOne(
            @ForAll @CharRange(from = 'a', to = 'b') @StringLength(min = 1, max = 6) String text, @ForAll int other) {
        RowDigest rows = digestOf(List.of(0, 2), TEXT, TEXT, TEXT);

        assertThat(IntStream.rangeClosed(0, text.length())
                        .mapToObj(at -> identity(rows, texts(text.substring(0, at), "", text.substring(at)))))
                .doesNotHaveDuplicates();
        assertThat(identity(rows, texts(text, "" + other, text))).isEqualTo(identity(rows, texts(text, "", text)));
    }

    @Property(seed = "2", tries = 300)
    void aDigestTellsWhichColumnHoldsAValue(@ForAll String text) {
        RowDigest rows = digestOf(List.of(), TEXT, TEXT);

        assertThat(List.of(
                        digest(rows, texts(text, text + "x")),
                        digest(rows, texts(text + "x", text)),
                        digest(rows, new RowBuffer().textCell(text).nullCell()),
                        digest(rows, new RowBuffer().textCell(text).textCell("")),
                        digest(rows, new RowBuffer().textCell(text).misfitCell(""))))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "3", tries = 300)
    void storingACellAsNullLosesExactlyItsPart(@ForAll String kept, @ForAll String lost) {
        RowDigest rows = digestOf(List.of(0), TEXT, TEXT);
        RowReader cell = new RowReader().reset(texts(lost));
        cell.next();

        assertThat(digest(rows, texts(kept, lost)) - rows.lossAsNull(1, cell))
                .isEqualTo(digest(rows, texts(kept).nullCell()));
    }

    @Test
    void decimalPlacesCountOnlyInTheIdentityOfABagsRow() {
        RowDigest keyed = digestOf(List.of(0), DECIMAL);
        RowDigest bag = digestOf(List.of(), DECIMAL);

        assertThat(identity(keyed, decimal("1.0"))).isEqualTo(identity(keyed, decimal("1.00")));
        assertThat(digest(keyed, decimal("1.0"))).isEqualTo(digest(keyed, decimal("1.00")));
        assertThat(identity(bag, decimal("1.0"))).isNotEqualTo(identity(bag, decimal("1.00")));
    }

    @Test
    void negativeZeroIsTheSameKeyButAnotherValueAndAllNansAreOne() {
        RowDigest rows = digestOf(List.of(0), ColumnType.of(Kind.FLOAT64));
        RowBuffer zero = new RowBuffer().doubleCell(0d);
        RowBuffer negative = new RowBuffer().doubleCell(-0d);

        assertThat(identity(rows, zero)).isEqualTo(identity(rows, negative));
        assertThat(digest(rows, zero)).isNotEqualTo(digest(rows, negative));
        assertThat(digest(rows, new RowBuffer().longCell(0xFFF8_0000_0000_0001L)))
                .isEqualTo(digest(rows, new RowBuffer().doubleCell(Double.NaN)));
    }

    @Test
    void anArrayCountsByItsBoundsAndElementsNotItsHeader() {
        RowDigest rows = digestOf(List.of(), TEXT.asArray());

        assertThat(digest(rows, array(25, 1))).isEqualTo(digest(rows, array(1043, 1)));
        assertThat(digest(rows, array(25, 1))).isNotEqualTo(digest(rows, array(25, 0)));
    }

    private static RowDigest digestOf(List<Integer> key, ColumnType... types) {
        List<Column> columns = IntStream.range(0, types.length)
                .mapToObj(place -> new Column(place, "c" + place, types[place]))
                .toList();
        return new RowDigest(new TableShape(new TableName("s", "t", true), 0, columns, key, false));
    }

    private static UUID identity(RowDigest rows, RowBuffer row) {
        return rows.identity(row.array(), 0, row.size());
    }

    private static long digest(RowDigest rows, RowBuffer row) {
        return rows.digest(row.array(), 0, row.size());
    }

    private static RowBuffer texts(String... texts) {
        RowBuffer row = new RowBuffer();
        Arrays.stream(texts).forEach(row::textCell);
        return row;
    }

    private static RowBuffer decimal(String number) {
        RowBuffer row = new RowBuffer();
        Decimals.write(row, number);
        return row;
    }

    private static RowBuffer array(int typeId, int lowerBound) {
        RowBuffer row = new RowBuffer();
        int start = row.beginCell();
        row.putInt(1).putInt(1).putInt(typeId).putInt(2).putInt(lowerBound);
        return row.textCell("a").nullCell().endCell(start);
    }
}
