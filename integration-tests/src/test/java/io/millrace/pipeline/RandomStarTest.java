package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any history, cut anywhere, gives what a plain definition gives from scratch. For a longer search, set the system
 * properties {@code millrace.stories} and {@code millrace.seed}.
 */
class RandomStarTest extends PipelineTest {
    private static final int TRANSACTIONS = 70;

    static LongStream seeds() {
        long first = Long.getLong("millrace.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("millrace.stories", 3));
    }

    @Override
    TestDatabase newSource() {
        return null;
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyKindEqualsItsPlainDefinition(long seed) throws Exception {
        Random random = new Random(seed);
        Story story = new Story(random);
        rig.config = Scripts.read(RandomStarTest.class, "random-star.yaml");
        rig.follow();
        try (Teller teller = new Teller(rig.channel())) {
            teller.firstLoad(story);
            List<Story.Transaction> cut = new ArrayList<>();
            for (int told = 1; told <= TRANSACTIONS; told++) {
                cut.add(story.commit());
                if (told == TRANSACTIONS || random.nextInt(5) == 0) {
                    teller.cut(cut, random);
                    cut.clear();
                    if (told == TRANSACTIONS || random.nextInt(4) > 0) {
                        teller.awaitLoaded();
                        check(new PlainStar(story), "seed " + seed + ", transaction " + told);
                    }
                }
            }
        }
        List<String> keys = rig.rows("SELECT customer_key, id, valid_from FROM dw.dim_customer");
        rig.rebuild("dim_city", "dim_customer", "dim_flags", "dim_date", "fact_line", "weekly", "customer_daily");
        check(new PlainStar(story), "seed " + seed + ", rebuilt");
        assertThat(rig.rows("SELECT customer_key, id, valid_from FROM dw.dim_customer"))
                .containsExactlyInAnyOrderElementsOf(keys);
    }

    private void check(PlainStar plain, String when) {
        Map<String, List<String>> expected = new LinkedHashMap<>();
        expected.put("SELECT model, problem FROM millrace.models WHERE problem <> ''", List.of());
        expected.put(
                "SELECT id, %s, %s, visits FROM src.customer__history"
                        .formatted(micros("valid_from"), micros("valid_to")),
                plain.history(Story.CUSTOMER, "visits"));
        expected.put("""
                SELECT c.id, %s, %s, c.is_current, tier, code, city, referrer_city, email, channel, previous_city, nick, previous_nick, %s
                FROM dw.dim_customer c LEFT JOIN dw.dim_city o USING (city_key) WHERE customer_key <> 0 AND NOT c.is_inferred""".formatted(micros("c.valid_from"), micros("c.valid_to"), version("o")), plain.customers());
        expected.put("""
                SELECT a.id FROM dw.dim_customer a JOIN dw.dim_customer b ON a.id = b.id AND a.customer_key < b.customer_key
                WHERE (a.is_current AND b.is_current) OR (a.valid_from < b.valid_to AND b.valid_from < a.valid_to)""", List.of());
        expected.put("""
                SELECT f.id, amount, status, visits_then, f.date_key, d."date", m.channel, m.wrap, %s, %s, %s, a.tier
                FROM dw.fact_line f JOIN dw.dim_date d ON d.date_key = f.date_key JOIN dw.dim_flags m ON m.flags_key = f.flags_key
                JOIN dw.dim_customer a ON a.customer_key = f.customer_key JOIN dw.dim_customer b ON b.customer_key = f.latest_key
                JOIN dw.dim_customer c ON c.customer_key = f.that_day_key""".formatted(version("a"), version("b"), version("c")), plain.lines());
        expected.put("SELECT 1 FROM dw.dim_flags GROUP BY channel, wrap HAVING count(*) > 1", List.of());
        expected.put(
                "SELECT f.id, total, largest, %s FROM dw.fact_order f JOIN dw.dim_customer c USING (customer_key)"
                        .formatted(version("c")),
                plain.orders());
        expected.put("SELECT date_key, status, total, lines FROM dw.by_day", plain.salesBy("date_key", "status"));
        expected.put("SELECT tier, \"date\", total, lines FROM dw.by_tier", plain.salesBy("tier", "date"));
        expected.put("SELECT channel, period_start, opening, movement, closing FROM dw.weekly", plain.balances());
        expected.put("SELECT id, period_start, visits, city FROM dw.customer_daily", plain.snapshots());
        expected.put("SELECT table_name, row_key FROM millrace.rejects", plain.rejects());
        expected.forEach((query, rows) ->
                assertThat(rig.rows(query)).as("%s: %s", when, query).containsExactlyInAnyOrderElementsOf(rows));
    }

    private static String version(String alias) {
        return "%1$s.id, %2$s, %1$s.is_inferred".formatted(alias, micros(alias + ".valid_from"));
    }

    private static String micros(String time) {
        return "CASE WHEN %1$s > '9000-01-01' THEN -1 ELSE CAST(round(EXTRACT(EPOCH FROM %1$s) * 1000000) AS BIGINT) END"
                .formatted(time);
    }
}
