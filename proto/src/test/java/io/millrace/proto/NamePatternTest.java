package io.millrace.proto;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
    @Property(seed = "1", tries = 300)
    void aStarStandsForAnyRunOfCharacters(@ForAll String before, @ForAll String run, @ForAll String after) {
        assertThat(NamePattern.matches(before + "*" + after, before + run + after))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "sales.*, SALES.Orders, true",
        "größe, GRÖßE, true",
        "a**b, ab, true",
        "a\\E+, a\\E+, true",
        "sales.*, sales_orders, false",
        "tmp_*, my_tmp_1, false",
        "order, orders, false",
        "a?, ab, false",
        "a*a, a, false"
    })
    void allElseIsLiteralButForCase(String pattern, String name, boolean matches) {
        assertThat(NamePattern.matches(pattern, name)).isEqualTo(matches);
    }
}
