package io.millrace.proto.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RowBufferTest {
    @Property(seed = "1", tries = 200)
    void cellsReadBackFromAnyOffsetAsTheBufferGrows(
            @ForAll @IntRange(max = 9) int offset,
            @ForAll boolean truth,
            @ForAll short small,
            @ForAll int medium,
            @ForAll long large,
            @ForAll byte[] bytes) {
        RowBuffer row = new RowBuffer(0);
        row.reserve(offset);
        row.booleanCell(truth).shortCell(small).intCell(medium).longCell(large).cell(bytes);
        row.floatCell(Float.intBitsToFloat(medium)).doubleCell(Double.longBitsToDouble(large));
        row.uuidCell(large, ~large).nullCell();

        RowReader cells = new RowReader().reset(row.array(), offset, row.size() - offset);
        assertThat(next(cells).asBoolean()).isEqualTo(truth);
        assertThat(next(cells).asShort()).isEqualTo(small);
        assertThat(next(cells).asInt()).isEqualTo(medium);
        assertThat(next(cells).asLong()).isEqualTo(large);
        assertThat(next(cells).asBytes()).isEqualTo(bytes);
        assertThat(next(cells).asFloat()).isEqualTo(Float.valueOf(Float.intBitsToFloat(medium)));
        assertThat(next(cells).asDouble()).isEqualTo(Double.valueOf(Double.longBitsToDouble(large)));
        assertThat(next(cells).asUuid()).isEqualTo(new UUID(large, ~large));
        assertThat(next(cells).isNull()).isTrue();
        assertThat(cells.next()).isFalse();
    }

    @Property(seed = "2", tries = 200)
    void textMisfitsAndNullStayApartWhenCopied(@ForAll String text) {
        RowBuffer row = new RowBuffer().textCell(text).misfitCell(text).nullCell();
        RowBuffer copy = new RowBuffer();
        List<String> seen = new ArrayList<>();

        for (RowReader cells = new RowReader().reset(row); cells.next(); copy.cell(cells)) {
            seen.add(cells.hasValue() + " " + cells.isMisfit() + " " + cells.isNull() + " " + cells.asText());
        }

        String stored = text.replace('\0', '␀');
        assertThat(seen)
                .containsExactly("true false false " + stored, "false true false " + stored, "false false true ");
        assertThat(copy.toArray()).isEqualTo(row.toArray());
    }

    @Test
    void aCellOfUnknownLengthEqualsOneOfKnownLength() {
        byte[] text = "grows past the first capacity".getBytes(UTF_8);
        RowBuffer row = new RowBuffer(4);
        int start = row.beginCell();

        row.put(text, 0, text.length).endCell(start);

        assertThat(row.toArray()).isEqualTo(new RowBuffer().cell(text).toArray());
    }

    @Test
    void releasingGivesBackWhatALargeRowTook() {
        RowBuffer row = new RowBuffer(16).cell(new byte[1000]);

        row.release();

        assertThat(row.size()).isZero();
        assertThat(row.array()).hasSize(16);
    }

    @Property(seed = "3")
    void aRowThatIsCutShortIsRefused(@ForAll @IntRange(min = 1, max = 11) int length, @ForAll boolean padded) {
        byte[] whole = new RowBuffer().longCell(7).toArray();
        RowReader cells = new RowReader().reset(padded ? whole : Arrays.copyOf(whole, length), 0, length);

        assertThatThrownBy(cells::next).isInstanceOf(IllegalArgumentException.class);
    }

    private static RowReader next(RowReader cells) {
        assertThat(cells.next()).isTrue();
        return cells;
    }
}
