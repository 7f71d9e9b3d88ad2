package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A fault run proves nothing unless its count can be other than zero. */
class TallyTest {
    @Test
    void tellsLostFromDuplicatedFromUnexpected() {
        assertThat(Tally.of(List.of("a", "a", "b", "c"), List.of("a", "b", "b", "b", "c", "x", "x", "y")))
                .isEqualTo(new Tally(1, 2, 3));
    }
}
