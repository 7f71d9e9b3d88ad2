package io.millrace.agent.source.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.proto.UserException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SqlTextTest {
    private final SqlText sql = new SqlText("shop", 1 << 30);

    @Test
    void aNameThatLooksLikeAPlaceholderStaysAName() {
        assertThat(sql.script("lock", Map.of("table", "\"${schema} $1 \\\"")))
                .contains("LOCK TABLE \"${schema} $1 \\\" IN");
    }

    @Test
    void anAgentNameThatWouldNeedQuotingIsRefused() {
        assertThatThrownBy(() -> new SqlText("a; DROP", 1 << 30)).isInstanceOf(UserException.class);
    }

    @Test
    void theAgentsSessionsPinWhatTheTextTriggerPins() {
        List<String> settings = sql.script("record_text")
                .lines()
                .filter(line -> line.startsWith("SET "))
                .toList();

        assertThat(settings)
                .hasSize(8)
                .allSatisfy(setting -> assertThat(sql.script("session")).contains(setting + ";"));
    }
}
