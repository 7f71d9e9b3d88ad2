package io.millrace.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.installer.config.Folder;
import io.millrace.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs all the config in {@code docs/recipes.md} together. */
class RecipesTest extends PipelineTest {
    private static final Path PAGE = Path.of("..", "docs", "recipes.md");
    private static final Pattern BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");
    private static final Pattern SECTION = Pattern.compile("(?m)^(\\w+:\n)((?: .*\n)+)");

    @Test
    void everyRecipeDoesWhatItSays() throws IOException {
        configure(Files.readString(PAGE).replace("shop.", "src."));
        commit(Scripts.read(RecipesTest.class, "recipes.sql"));
        rig.sync();
        // A snapshot needs a finished day.
        rig.warehouse.execute("UPDATE millrace.mirrors SET recorded_since = recorded_since - %s WHERE mirror = 'stock'"
                .formatted(TimeUnit.MICROSECONDS.convert(Duration.ofDays(1))));
        commit(
                "UPDATE country SET name = 'Chile' WHERE code = 'CL'",
                "UPDATE customer SET email = 'new@example.com', tier = 'gold', channel = 'shop'",
                "UPDATE orders SET status = 'shipped', shipped_at = '2024-07-03 12:00Z' WHERE id = 1",
                "INSERT INTO order_line VALUES (3, 1, 5)",
                "DELETE FROM payment",
                "INSERT INTO payment VALUES (2, 1, 4, '2024-07-01 13:00Z'), (3, 1, -1, '2024-07-01 14:00Z')",
                "INSERT INTO ledger VALUES (2, 1, 30, '2024-01-31')",
                "UPDATE stock SET quantity = 39",
                "INSERT INTO import_row VALUES (1, 'passing')",
                "DELETE FROM import_row",
                "INSERT INTO visit VALUES (1, 1, 'phone', 31), (2, 1, 'phone', 38), (3, 1, 'phone', 40)",
                "UPDATE audit_log SET message = 'edited' WHERE id = 1; DELETE FROM audit_log WHERE id = 2",
                "DELETE FROM user_role",
                "UPDATE tax_rate SET percent = 23",
                "INSERT INTO invoice VALUES (2, 'PT', 100)");
        assertThat(rig.troubledModels()).isEmpty();
        expectDimensions();
        expectFacts();
        expectTotals();
        expectMirrors();
        expectVerified();
    }

    private void expectDimensions() {
        expect("SELECT name FROM dw.dim_country WHERE code = 'CL'", "Chile");
        expect(
                "SELECT email, tier, previous_tier, channel, country FROM dw.dim_customer WHERE id = 1 ORDER BY valid_from",
                "new@example.com|bronze|NULL|web|Portugal",
                "new@example.com|gold|bronze|web|Portugal");
        expect(
                "SELECT c.name, opened_key FROM dw.dim_store JOIN dw.dim_country c USING (country_key) WHERE id = 1",
                "Chile|20240229");
        expect(
                "SELECT age_band, count(*) FROM dw.fact_visit JOIN dw.dim_profile USING (profile_key) GROUP BY profile_key, age_band ORDER BY 1",
                "30|2",
                "40|1");
    }

    private void expectFacts() {
        expect(
                "SELECT status, ordered_key, shipped_key, total FROM dw.fact_order ORDER BY id",
                "shipped|20240701|20240703|15",
                "open|20240702|0|7");
        expect(
                "SELECT amount, tier, fiscal_year FROM dw.fact_payment JOIN dw.dim_customer USING (customer_key) JOIN dw.dim_date USING (date_key) ORDER BY 1",
                "4|bronze|2025",
                "10|bronze|2025");
        expect("SELECT CAST(tax AS int) FROM dw.fact_tax ORDER BY id", "20", "23");
    }

    private void expectTotals() {
        expect("SELECT date_key, total, payments FROM dw.payments_by_day", "20240701|14|2");
        expect(
                "SELECT period_start, opening, movement, closing FROM dw.account_balance ORDER BY 1",
                "2024-01-01|0|30|30",
                "2024-02-01|30|0|30",
                "2024-03-01|30|100|130");
        expect("SELECT sku, quantity FROM dw.stock_daily ORDER BY period_start LIMIT 1", "nail|40");
    }

    private void expectMirrors() {
        expect("SELECT mirror FROM millrace.mirrors WHERE mirror IN ('tmp_work', 'credential', 'stock')", "stock");
        expect("SELECT content FROM src.import_row WHERE _deleted_at IS NOT NULL", "passing");
        expect("SELECT message FROM src.audit_log ORDER BY id", "signed in", "signed out");
        expect("SELECT login, role, is_current FROM src.user_role__history", "ada|admin|f");
        expect("SELECT table_name, row_key, rule FROM millrace.rejects", "payment|id=3|positive");
        expect("SELECT table_name, row_key, rule FROM millrace.warnings", "custom_field|id=2|labelled");
    }

    /** Gathers the blocks' entries under their top-level settings. */
    private void configure(String page) throws IOException {
        Map<String, String> sections = new HashMap<>();
        BLOCK.matcher(page)
                .results()
                .flatMap(block -> SECTION.matcher(block.group(1)).results())
                .forEach(section -> sections.merge(section.group(1), section.group(2), String::concat));
        Files.writeString(
                folder.resolve(Folder.AGENT_FILE),
                "name: src\nsource: {url: '%s'}\ntables:\n%s"
                        .formatted(rig.source.url(), sections.remove("tables:\n")));
        rig.tables = new Folder(folder, Map.of()).agent().config().tables();
        rig.config = sections.entrySet().stream()
                .map(section -> section.getKey() + section.getValue())
                .collect(joining());
    }
}
