package io.millrace.proto.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecimalsTest {
    private static final String FORTY_NINES = "9999999999999999999999999999999999999999";

    @Property(seed = "1")
    void aNumberReadsBackWithItsPlaces(
            @ForAll @BigRange(min = "-" + FORTY_NINES, max = FORTY_NINES) BigInteger digits,
            @ForAll @IntRange(min = -50, max = 50) int scale) {
        BigDecimal number = new BigDecimal(digits, scale);

        assertThat(Decimals.read(cell(number.toString()))).isEqualTo(number.setScale(Math.max(0, scale)));
    }

    /** The bytes are those of PostgreSQL's {@code numeric_send}. */
    @ParameterizedTest
    @CsvSource({
        "0, 0000000000000000",
        "0.00, 0000000000000002",
        "-12345.678, 0003000140000003000109291a7c",
        "100000000, 00010002000000000001",
        "0.00001, 0001fffe0000000503e8",
        "NaN, 00000000c0000000"
    })
    void cellsAreLaidOutAsPostgresqlSendsThem(String number, String hex) {
        assertThat(HexFormat.of().formatHex(cell(number).asBytes())).isEqualTo(hex);
        assertThat(Decimals.toText(cell(number))).isEqualTo(number);
    }

    @ParameterizedTest
    @CsvSource({"NaN", "Infinity", "-Infinity"})
    void specialValuesAreNotFinite(String special) {
        assertThat(Decimals.isFinite(cell(special))).isFalse();
        assertThat(Decimals.toText(cell(special))).isEqualTo(special);
    }

    @Test
    void theLargestAndSmallestNumbersAreHeldAndNoMore() {
        assertThat(Decimals.read(cell("9E+131071"))).isEqualByComparingTo("9E+131071");
        assertThat(Decimals.read(cell("1E-16383"))).isEqualTo(new BigDecimal("1E-16383"));
        assertThatThrownBy(() -> cell("1E+131072")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> cell("1E-16384")).isInstanceOf(IllegalArgumentException.class);
    }

    private static RowReader cell(String number) {
        RowBuffer row = new RowBuffer(0);
        Decimals.write(row, number);
        RowReader cell = new RowReader().reset(row);
        cell.next();
        return cell;
    }
}
