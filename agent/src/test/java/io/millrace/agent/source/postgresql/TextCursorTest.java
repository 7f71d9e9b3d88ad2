package io.millrace.agent.source.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.proto.row.RowBuffer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class TextCursorTest {
    @Property(seed = "1", tries = 300)
    void integersRoundTrip(@ForAll long value) {
        assertThat(cursor(Long.toString(value)).integer()).isEqualTo(value);
    }

    @Property(seed = "2", tries = 300)
    void moneyRoundTrips(@ForAll long cents) {
        String text = (cents < 0 ? "-" : "")
                + String.format(
                        Locale.US, "$%,.2f", BigDecimal.valueOf(cents, 2).abs());

        assertThat(cursor(text).money()).isEqualTo(cents);
    }

    @Property(seed = "3", tries = 300)
    void timestampsOfEitherEraRoundTrip(
            @ForAll @IntRange(min = -2_451_545, max = 106_000_000) int days,
            @ForAll @LongRange(max = 86_399_999_999L) long micros) {
        LocalDate date = LocalDate.of(2000, 1, 1).plusDays(days);
        boolean beforeChrist = date.getYear() < 1;
        String text = String.format(
                Locale.ROOT,
                "%04d-%02d-%02d %s+00%s",
                beforeChrist ? 1 - date.getYear() : date.getYear(),
                date.getMonthValue(),
                date.getDayOfMonth(),
                DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(micros * 1000)),
                beforeChrist ? " BC" : "");

        assertThat(cursor(text).timestamp()).isEqualTo(days * 86_400_000_000L + micros);
    }

    @Test
    void theMostNegativeIntervalIsExact() {
        RowBuffer cell = new RowBuffer();

        cursor("-178956970 years -8 mons -2147483648 days -2562047788:00:54.775808")
                .interval(cell);

        assertThat(HexFormat.of().formatHex(cell.toArray()))
                .isEqualTo("00000010" + "8000000000000000" + "80000000" + "80000000");
    }

    @Test
    void textOfAnotherTypeIsRefused() {
        assertThatThrownBy(() -> cursor("secret").integer())
                .isInstanceOf(UndecodableException.class)
                .hasMessageNotContaining("secret");
    }

    private static TextCursor cursor(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new TextCursor().reset(bytes, 0, bytes.length);
    }
}
