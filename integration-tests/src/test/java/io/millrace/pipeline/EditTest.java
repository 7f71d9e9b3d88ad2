package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changing the models of a warehouse that is in use. */
class EditTest extends PipelineTest {
    private static final String VERSIONS =
            "SELECT customer_key, city FROM dw.dim_customer WHERE id = 1 ORDER BY valid_from";
    private static final String SALES =
            "SELECT f.id, customer_key FROM dw.fact_sale f JOIN dw.dim_customer USING (customer_key) ORDER BY 1";

    @BeforeEach
    void loadAPast() {
        commit("""
                CREATE TABLE customer (id int PRIMARY KEY, city text, tier text);
                CREATE TABLE sale (id int PRIMARY KEY, customer_id int, amount int, quantity int);
                INSERT INTO customer VALUES (1, 'Lisbon', 'bronze'); INSERT INTO sale VALUES (1, 1, 10, 2)""");
        configure("[city]", "[amount]");
        rig.sync();
        commit(
                "UPDATE customer SET tier = 'silver'",
                "UPDATE customer SET city = 'Porto'",
                "UPDATE customer SET tier = 'gold'",
                "INSERT INTO sale VALUES (2, 1, -5, 1)");
        rig.sync();
        rig.warehouse.execute("CREATE VIEW report AS SELECT customer_key, city FROM dw.dim_customer");
    }

    private void configure(String dimension, String fact) {
        rig.config = """
                models:
                  dim_customer: {kind: dimension, from: src.customer, columns: %s}
                  fact_sale: {kind: fact, from: src.sale, keys: {customer_key: {dimension: dim_customer, by: customer_id}}, columns: %s}
                """.formatted(dimension, fact);
    }

    @Test
    void anAddedColumnIsFilledInAndVersionsKeepTheirKeysAndBounds() {
        configure("[city, tier]", "[amount, quantity]");
        assertThat(rig.plan())
                .containsExactly(
                        "dim_customer ALTER [column tier is added]", "fact_sale ALTER [column quantity is added]");
        rig.sync();
        expect(
                "SELECT customer_key, city, tier FROM dw.dim_customer WHERE id = 1 ORDER BY valid_from",
                "1|Lisbon|silver",
                "2|Porto|gold");
        expect("SELECT quantity FROM dw.fact_sale ORDER BY id", "2", "1");
        commit("UPDATE customer SET tier = 'platinum'");
        rig.sync();
        expect(VERSIONS, "1|Lisbon", "2|Porto", "3|Porto");
        rig.rebuild("dim_customer");
        expect(VERSIONS, "1|Lisbon", "4|Lisbon", "2|Porto", "5|Porto", "3|Porto");
        expect(SALES, "1|1", "2|5");
        expect("SELECT count(*) FROM report", "6");
    }

    @Test
    void anEditThatLosesSomethingWaitsForARebuildWhileTheCollectorRuns() {
        rig.catchUp();
        configure("[tier]", "[quantity]");
        assertThat(rig.plan())
                .containsExactly(
                        "dim_customer REBUILD [column city is removed, column tier is added]",
                        "fact_sale REBUILD [column amount is removed, column quantity is added]");
        rig.close();
        assertThat(rig.troubledModels().get(0)).contains("column city is removed", "millrace rebuild dim_customer");
        expect(VERSIONS, "1|Lisbon", "2|Porto");
        rig.rebuild("dim_customer", "fact_sale");
        commit("INSERT INTO sale VALUES (3, 1, 1, 1)");
        assertThat(rig.troubledModels()).isEmpty();
        expect(
                "SELECT tier, city FROM dw.dim_customer WHERE id = 1 ORDER BY valid_from",
                "bronze|NULL",
                "silver|NULL",
                "gold|NULL");
        expect(
                "SELECT count(*) FROM information_schema.columns WHERE table_name = 'fact_sale' AND column_name = 'amount'",
                "0");
        expect(SALES, "1|1", "2|4", "3|4");
    }

    @Test
    void aBadExpressionIsNamedWithItsLineAndChangesNothing() {
        configure("[city]", "{amount: amount, net: amout * 2}");
        assertThat(rig.plan().get(1)).contains("fact_sale INVALID", "amout", "line 3");
        assertThatThrownBy(() -> rig.rebuild("fact_sale")).hasMessageContainingAll("amout", "Nothing was changed");
        expect(SALES, "1|1", "2|2");
    }

    @Test
    void aRemovedModelsTableStaysAndCatchesUpWhenItReturns() {
        String config = rig.config;
        rig.config = "";
        commit("UPDATE customer SET city = 'Faro'");
        rig.sync();
        expect(VERSIONS, "1|Lisbon", "2|Porto");
        expect("SELECT state FROM millrace.freshness WHERE table_name = 'dim_customer'", "stopped");
        rig.config = config;
        rig.sync();
        expect(VERSIONS, "1|Lisbon", "2|Porto", "3|Faro");
    }

    @Test
    void aWidenedSourceColumnWidensTheModel() {
        commit(
                "ALTER TABLE sale ALTER amount TYPE bigint; ALTER TABLE customer ALTER id TYPE bigint",
                "UPDATE sale SET amount = 9000000000 WHERE id = 1");
        assertThat(rig.troubledModels()).isEmpty();
        expect("SELECT amount, customer_key FROM dw.fact_sale ORDER BY id", "9000000000|1", "-5|2");
    }

    @Test
    void rowsGoOutAndInAsRulesAreAddedAndMended() {
        String models = rig.config;
        rig.config = models
                + "rules: {src.sale: {positive: {check: amount >= 0, else: quarantine}, bulk: {check: quantity > 1}}}";
        rig.sync();
        expect(SALES, "1|1");
        expect("SELECT row_key, rule FROM millrace.rejects", "id=2|positive");
        expect("SELECT row_key, rule FROM millrace.warnings", "id=2|bulk");
        rig.config = models + "rules: {src.sale: {positive: {check: amount >= -9, else: quarantine}}}";
        rig.sync();
        expect(SALES, "1|1", "2|2");
        expect("SELECT (SELECT count(*) FROM millrace.rejects), (SELECT count(*) FROM millrace.warnings)", "0|0");
    }

    @Test
    void eachLoadIsAuditedWithItsCounts() {
        expect("""
                SELECT table_name, inserted, updated FROM millrace.load_tables
                WHERE load_id = (SELECT max(load_id) FROM millrace.loads WHERE ended_at >= started_at) ORDER BY 1""", "customer|0|1", "dim_customer|1|1", "fact_sale|1|0", "sale|1|0");
        expect(
                "SELECT count(*) FROM millrace.freshness WHERE state = 'current' AND current_as_of >= (SELECT max(_changed_at) FROM src.sale)",
                "4");
    }

    @Test
    void readersMayReadModelsAndNothingElseUntilTheyAreRemoved() {
        if (engine == Engine.DUCKDB) {
            rig.readers = "[bi]";
            assertThatThrownBy(rig::sync).hasMessageContaining("no such role");
            return;
        }
        TestDatabase reader = rig.warehouse.asNewRole();
        rig.readers = "[" + reader.user() + "]";
        rig.sync();
        assertThat(reader.rows(SALES)).hasSize(2);
        assertThatThrownBy(() -> reader.rows("SELECT * FROM src.sale")).hasMessageContaining("permission denied");
        rig.readers = "";
        rig.sync();
        assertThatThrownBy(() -> reader.rows(SALES)).hasMessageContaining("permission denied");
    }
}
