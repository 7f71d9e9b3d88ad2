package io.millrace.collector.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    @Test
    void theNameThatNeedsNoChangeKeepsIt() {
        assertThat(new Names(List.of()).takeAll(List.of("Qty", "QTY", "qty", "qty_2")))
                .containsExactly("qty_3", "qty_4", "qty", "qty_2");
    }

    @Test
    void aLongNameIsCutBetweenCharacters() {
        assertThat(new Names(List.of()).takeAll(List.of("東".repeat(30), "東".repeat(31))))
                .containsExactly("東".repeat(20) + "_2", "東".repeat(20) + "_3");
    }

    @Test
    void aNameThatIsTakenGetsASuffix() {
        assertThat(new Names(List.of("xmin")).take("xmin")).isEqualTo("xmin_2");
    }
}
