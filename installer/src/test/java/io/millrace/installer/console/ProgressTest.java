package io.millrace.installer.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.v1.AgentStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private static final AgentStatus QUARTER_LOADED = AgentStatus.newBuilder()
            .addTables(AgentStatus.Table.newBuilder().setLoading(true))
            .setRowsRead(250_000)
            .setRowsExpected(1_000_000)
            .build();

    private final StringWriter shown = new StringWriter();

    @Test
    void aTerminalShowsRateAndTimeLeftInPlace() {
        progress(true).update(QUARTER_LOADED, Duration.ofSeconds(2));
        assertThat(shown).hasToString("\r\033[KLoading: 250,000 of about 1,000,000 rows, 125,000/s, 6.0 s left");
    }

    @Test
    void aLogGetsAPlainLineNowAndThen() {
        Progress progress = progress(false);
        for (int second = 1; second <= 11; second++) {
            progress.update(QUARTER_LOADED, Duration.ofSeconds(second));
        }
        assertThat(shown.toString().lines()).hasSize(2).allMatch(line -> line.startsWith("Loading: "));
    }

    @Test
    void aDrainingBufferShowsItsTimeLeft() {
        Progress progress = progress(false);
        progress.update(
                AgentStatus.newBuilder()
                        .setConnected(true)
                        .setBufferBytes(3 << 20)
                        .build(),
                Duration.ofSeconds(1));
        progress.update(
                AgentStatus.newBuilder()
                        .setConnected(true)
                        .setBufferBytes(2 << 20)
                        .build(),
                Duration.ofSeconds(6));
        assertThat(shown.toString().lines()).containsExactly("Applying: 2.0 MB buffered, 10.0 s left");
    }

    private Progress progress(boolean terminal) {
        return new Progress(new Console(new PrintWriter(new StringWriter()), new PrintWriter(shown), terminal), true);
    }
}
