package io.millrace.collector.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AggregatesTest {
    private static List<String> arguments(String expression) {
        return Aggregates.arguments(expression).stream()
                .map(argument -> argument.replace("\n", ""))
                .toList();
    }

    @Test
    void eachAggregatesArgumentsAreFound() {
        assertThat(arguments("round(SUM(a / b) / count(DISTINCT f(c, d)), 2) + count(*)"))
                .containsExactly("(a / b)", "(f(c, d))");
        assertThat(arguments("string_agg(x, ',) sum(y' ORDER BY z, w)")).containsExactly("(x)", "(',) sum(y')");
    }

    @Test
    void anArgumentIsTriedOnlyWhereItsFilterHolds() {
        assertThat(arguments("sum(a % b) FILTER (WHERE b % 2 <> 0)"))
                .containsExactly("CASE WHEN (b % 2 <> 0) THEN (a % b) END");
    }
}
