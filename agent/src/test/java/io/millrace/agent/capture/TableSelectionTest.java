package io.millrace.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.agent.AgentConfig;
import io.millrace.agent.AgentConfig.TableRule;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.TableName;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableSelectionTest {
    private static final List<TableName> TABLES = List.of(
            new TableName("public", "customer", true),
            new TableName("public", "Customer", true),
            new TableName("public", "Invoice", true),
            new TableName("public", "tmp_a", true),
            new TableName("sales", "tmp_b", false));

    /** A rule that begins with a minus sign leaves its tables out. */
    private static TableSelection selection(String... rules) {
        return new TableSelection(Arrays.stream(rules)
                .map(rule -> new TableRule(
                        rule.replace("-", ""),
                        rule.startsWith("-") ? AgentConfig.Capture.NONE : AgentConfig.Capture.TRIGGER,
                        "line 3"))
                .toList());
    }

    private static List<String> selected(String... rules) {
        return selection(rules).select(TABLES).stream().map(TableName::toString).toList();
    }

    @Test
    void byDefaultEveryTableOfTheDefaultSchemaIsCaptured() {
        assertThat(selected()).containsExactly("customer", "Customer", "Invoice", "tmp_a");
        assertThat(selected("-tmp_*")).containsExactly("customer", "Customer", "Invoice");
    }

    @Test
    void aNameBeatsAPatternAndOtherwiseTheLastPatternWins() {
        assertThat(selected("tmp_a", "sales.*", "-tmp_*")).containsExactly("tmp_a", "sales.tmp_b");
        assertThat(selected("-*c*", "*")).hasSize(4);
        assertThat(selected("*", "-*c*")).containsExactly("tmp_a");
    }

    @Test
    void caseMattersOnlyWhereItTellsTablesApart() {
        assertThat(selected("invoice", "public.Customer")).containsExactly("Customer", "Invoice");
    }

    @Test
    void aMissingTableIsNamedWithItsLineAndTheNearestName() {
        assertThatThrownBy(() -> selection("invoices").requireNamed(TABLES))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("invoices", "line 3", "Did you mean Invoice?");
    }
}
