package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StarTest extends PipelineTest {
    private static final String SALES =
            "SELECT amount, city, customer_key = 0 FROM dw.fact_sale JOIN dw.dim_customer USING (customer_key) ORDER BY amount";
    private static final String VERSIONS =
            "SELECT city, is_current FROM dw.dim_customer WHERE id = 1 ORDER BY valid_from";

    @BeforeEach
    void makeShop() {
        commit("""
                CREATE TABLE customer (id int PRIMARY KEY, city text, visits int);
                CREATE TABLE sale (id int PRIMARY KEY, customer_id int, amount int, sold_at timestamptz DEFAULT clock_timestamp(), sold_on date);
                INSERT INTO customer VALUES (1, 'Lisbon', 0);
                INSERT INTO sale VALUES (1, 1, 10, '2020-01-01', '2020-01-01')""");
        star("sold_at");
    }

    private void star(String at) {
        rig.config = """
                models:
                  dim_customer: {kind: dimension, from: src.customer, columns: [city]}
                  fact_sale:
                    kind: fact
                    from: src.sale
                    keys: {customer_key: {dimension: dim_customer, by: customer_id}}
                    columns: [amount]
                """ + (at == null ? "" : "    at: " + at + "\n");
    }

    @Test
    void eachSaleNamesTheCustomerAsSheWasThen() {
        rig.sync();
        commit(
                "UPDATE customer SET city = 'Porto'",
                "INSERT INTO sale VALUES (2, 1, 20)",
                "UPDATE customer SET visits = 1",
                "UPDATE customer SET city = 'never committed'; UPDATE customer SET city = 'Faro'",
                "INSERT INTO sale VALUES (3, 1, 30), (4, NULL, 40)");
        rig.sync();
        expect(VERSIONS, "Lisbon|f", "Porto|f", "Faro|t");
        expect(SALES, "10|Lisbon|f", "20|Porto|f", "30|Faro|f", "40|NULL|t");
        expect(
                "SELECT sequence_num >= (SELECT max(customer_key) FROM dw.dim_customer) FROM millrace.sequence_master WHERE sequence_nm = 'dim_customer'",
                "t");
    }

    @Test
    void aFactIsPointedAgainWhenItsVersionArrivesLater() throws SQLException {
        rig.sync();
        try (Connection slow = rig.source.connect()) {
            TestDatabase.execute(slow, "BEGIN; UPDATE customer SET city = 'Porto'");
            commit("INSERT INTO sale VALUES (2, 1, 20)");
            rig.sync();
            TestDatabase.execute(slow, "COMMIT");
        }
        rig.sync();
        expect(SALES, "10|Lisbon|f", "20|Porto|f");
    }

    @Test
    void aMemberNotYetSeenIsInferredAndFilledInUnderTheSameKey() {
        commit("INSERT INTO sale VALUES (2, 7, 20)");
        rig.sync();
        String key = rig.rows("SELECT customer_key FROM dw.dim_customer WHERE id = 7 AND is_inferred")
                .get(0);
        commit("INSERT INTO customer VALUES (7, 'Braga', 0)");
        rig.sync();
        expect("SELECT customer_key, city, is_inferred FROM dw.dim_customer WHERE id = 7", key + "|Braga|f");
        expect(SALES, "10|Lisbon|f", "20|Braga|f");
    }

    @Test
    void aDeletedMemberKeepsItsFactsAndReturnsAsANewVersion() {
        rig.sync();
        commit("DELETE FROM customer", "INSERT INTO sale VALUES (2, 1, 20)");
        rig.sync();
        expect(VERSIONS, "Lisbon|f");
        commit(
                "INSERT INTO customer VALUES (1, 'Lisbon', 0)",
                "INSERT INTO sale VALUES (3, 1, 30)",
                "DELETE FROM sale WHERE id = 1");
        rig.sync();
        expect(
                "SELECT amount, is_current FROM dw.fact_sale JOIN dw.dim_customer USING (customer_key) ORDER BY amount",
                "20|f",
                "30|t");
    }

    @Test
    void aDateCountsAsTheEndOfItsDay() {
        star("sold_on");
        rig.sync();
        commit(
                "INSERT INTO sale (id, customer_id, amount, sold_on) VALUES (2, 1, 20, (now() + interval '1 minute') AT TIME ZONE 'UTC')",
                "UPDATE customer SET city = 'Porto'");
        rig.sync();
        expect(SALES, "10|Lisbon|f", "20|Porto|f");
    }

    @Test
    void withoutAtASaleHappensWhenItIsInsertedNotWhenItIsEdited() {
        star(null);
        rig.sync();
        commit(
                "UPDATE customer SET city = 'Porto'",
                "INSERT INTO sale VALUES (2, 1, 2)",
                "UPDATE customer SET city = 'Faro'",
                "UPDATE sale SET amount = amount * 10");
        rig.sync();
        expect(SALES, "20|Porto|f", "100|Lisbon|f");
    }

    @Test
    void modelsAddedLaterAreBuiltFromWhatTheWarehouseHolds() {
        String star = rig.config;
        rig.config = "";
        rig.history("src.customer");
        rig.sync();
        commit("UPDATE customer SET city = 'Porto'", "INSERT INTO sale VALUES (2, 1, 20)");
        rig.sync();
        rig.config = star;
        rig.sync();
        expect(SALES, "10|Lisbon|f", "20|Porto|f");
    }

    @Test
    void aModelWhoseColumnIsRenamedStopsAloneAndCatchesUpWithItsKeys() {
        rig.sync();
        List<String> keys = rig.rows("SELECT customer_key FROM dw.dim_customer WHERE id = 1");
        commit("ALTER TABLE customer RENAME city TO town", "INSERT INTO sale VALUES (2, 1, 20)");
        assertThat(rig.troubledModels())
                .satisfiesExactly(
                        dimension -> assertThat(dimension).contains("dim_customer", "city", "line 2"),
                        fact -> assertThat(fact).contains("uses dim_customer"));
        expect("SELECT count(*) FROM src.sale", "2");
        commit("ALTER TABLE customer RENAME town TO city");
        assertThat(rig.troubledModels()).isEmpty();
        expect(SALES, "10|Lisbon|f", "20|Lisbon|f");
        assertThat(rig.rows("SELECT customer_key FROM dw.dim_customer WHERE id = 1"))
                .isEqualTo(keys);
    }

    @Test
    void reservedKeysAreNeverGivenToAModel() {
        rig.sync();
        long first = rig.reserve("dim_customer", 100);
        commit("INSERT INTO customer VALUES (2, 'Braga', 0)");
        rig.sync();
        expect("SELECT customer_key - " + first + " FROM dw.dim_customer WHERE id > 0 ORDER BY id", "-1", "100");
    }
}
