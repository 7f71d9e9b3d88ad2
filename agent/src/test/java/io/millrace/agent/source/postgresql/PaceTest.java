package io.millrace.agent.source.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
    private final Pace pace = Pace.ofPages();

    @Test
    void asksForSomethingHoweverSmallTheBudget() {
        assertThat(pace.next(1)).isEqualTo(1);
    }

    @Test
    void crossesAnEmptyGigabyteInFewQueriesOnAnyBudget() {
        int queries = 0;
        for (long page = 0; page < 131_072; queries++) {
            long count = pace.next(1 << 16);
            pace.observe(count, 0);
            page += count;
        }

        assertThat(queries).isLessThan(100);
    }

    @Test
    void slowsAtOnceWherePagesPointToLargeValues() {
        pace.observe(16, 16L << 20);

        assertThat(pace.next(4 << 20)).isLessThanOrEqualTo(4);
    }
}
