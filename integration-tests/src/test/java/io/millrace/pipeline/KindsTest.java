package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the random histories do not reach. */
class KindsTest extends PipelineTest {
    @BeforeEach
    void makeSales() {
        commit("""
                CREATE TABLE sale (id int PRIMARY KEY, shop text, price text, sold_at timestamptz);
                INSERT INTO sale VALUES (1, 'a', '10', '2024-06-30 23:30Z'), (2, 'a', '5', 'infinity'), (3, NULL, '1', '2021-01-03 12:00Z')""");
    }

    @Test
    void aCalendarHasTheYearsInUseByTheCollectorsClock() {
        rig.config = """
                timezone: Europe/Lisbon
                models:
                  dim_date: {kind: calendar, fiscal_start: 7, columns: {half: CASE WHEN quarter < 3 THEN 1 ELSE 2 END}}
                  f: {kind: fact, from: src.sale, keys: {date_key: {dimension: dim_date, by: sold_at}}}""";
        rig.sync();
        expect(
                "SELECT date_key, day_name, month_name, iso_year, iso_week, fiscal_year, fiscal_quarter, half FROM dw.f JOIN dw.dim_date USING (date_key) ORDER BY id",
                "20240701|Monday|July|2024|27|2025|1|2",
                "0|NULL|NULL|NULL|NULL|NULL|NULL|NULL",
                "20210103|Sunday|January|2020|53|2021|3|1");
        expect(
                "SELECT year, count(*) FROM dw.dim_date WHERE date_key <> 0 GROUP BY 1 ORDER BY 1",
                "2021|365",
                "2024|366");
    }

    @Test
    void aDayOutsideACalendarsRangeIsUnknown() {
        rig.config = """
                models:
                  dim_date: {kind: calendar, range: [2024-06-01, 2024]}
                  f: {kind: fact, from: src.sale, keys: {date_key: {dimension: dim_date, by: sold_at}}}""";
        rig.sync();
        expect("SELECT date_key FROM dw.f ORDER BY id", "20240630", "0", "0");
        expect("SELECT count(*) FROM dw.dim_date", "215");
    }

    @Test
    void aRowThatFailsInsideAnAggregateOrACheckIsQuarantinedAlone() {
        rig.config = """
                rules: {src.sale: {known: {check: "CAST(COALESCE(NULLIF(shop, 'a'), '1') AS int) > 0", else: quarantine}}}
                models:
                  by_shop: {kind: summary, from: src.sale, group: [shop], columns: {total: sum(CAST(price AS int))}}
                  overall: {kind: summary, from: src.sale, columns: {sales: count(*)}}
                  yearly: {kind: balance, from: src.sale, sum: CAST(price AS int), at: sold_at, period: year}""";
        rig.sync();
        commit("INSERT INTO sale VALUES (4, 'a', 'ten', '2022-05-05'), (5, 'b', '1', NULL)");
        assertThat(rig.troubledModels()).isEmpty();
        expect("SELECT shop, total FROM dw.by_shop ORDER BY total", "NULL|1", "a|15");
        expect("SELECT sales FROM dw.overall", "4");
        expect(
                "SELECT row_key, model, rule FROM millrace.rejects ORDER BY 1, 2",
                "id=2|yearly|",
                "id=4|by_shop|",
                "id=4|yearly|",
                "id=5||known");
        commit("UPDATE sale SET price = '100' WHERE id = 4", "DELETE FROM sale WHERE id = 1");
        rig.catchUp();
        expect(
                "SELECT period_start, opening, movement, closing FROM dw.yearly ORDER BY 1",
                "2021-01-01|0|1|1",
                "2022-01-01|1|100|101");
        commit("DELETE FROM sale");
        rig.catchUp();
        expect(
                "SELECT sales, (SELECT count(*) FROM millrace.rejects), (SELECT count(*) FROM dw.yearly) FROM dw.overall",
                "0|0|0");
    }

    @Test
    void aFactOfABagHasARowForEachCopy() {
        commit("CREATE TABLE clicks (page text); INSERT INTO clicks VALUES ('a'), ('a'), ('b')");
        rig.config =
                "models: {f: {kind: fact, from: src.clicks, columns: [page]}, s: {kind: summary, from: f, group: [page], columns: {n: count(*)}}}";
        rig.sync();
        commit("DELETE FROM clicks WHERE ctid = (SELECT min(ctid) FROM clicks)", "INSERT INTO clicks VALUES ('b')");
        rig.sync();
        expect("SELECT page, n FROM dw.s ORDER BY 1", "a|1", "b|2");
        commit("TRUNCATE clicks", "INSERT INTO clicks VALUES ('c')");
        rig.sync();
        expect("SELECT page, n FROM dw.s", "c|1");
    }

    @Test
    void outriggersThatGoRoundInACircleAreRefused() {
        rig.config = """
                models:
                  dim_a: {kind: dimension, from: src.sale, keys: {b_key: {dimension: dim_b, by: id}}}
                  dim_b: {kind: dimension, from: src.sale, keys: {a_key: {dimension: dim_a, by: id}}}""";
        assertThatThrownBy(rig::sync).hasMessageContainingAll("line 2", "cycle: dim_a needs dim_b needs dim_a");
    }

    @Test
    void whatCouldNotBeKeptCurrentAndWhatNamesNoTableAreReported() {
        rig.config = """
                mirrors: {src.sael: {deletes: ignore}}
                rules: {src.sale: {known: {check: id IN (SELECT id FROM src.sale)}}}
                models:
                  running: {kind: fact, from: src.sale, columns: {n: count(*) OVER (ORDER BY id)}}
                  fine: {kind: fact, from: src.sale, columns: {n: "(SELECT max(x) FROM unnest(ARRAY[id, 2]) u(x))"}}""";
        assertThat(rig.troubledModels())
                .satisfiesExactly(
                        rule -> assertThat(rule).contains("rules of src.sale", "reads other rows", "line 2"),
                        window -> assertThat(window).contains("running", "reads other rows", "line 4"),
                        typo -> assertThat(typo).contains("src.sael", "Did you mean src.sale?"));
    }

    @Test
    void keysByColumnsOfOneNameAreBothKept() {
        rig.config = """
                models:
                  dim_date: {kind: calendar}
                  f:
                    kind: fact
                    from: src.sale
                    join: {next: {from: src.sale, by: sale.id + 2}}
                    keys: {date_key: {dimension: dim_date, by: sale.sold_at}, next_key: {dimension: dim_date, by: next.sold_at}}""";
        rig.sync();
        expect("SELECT date_key, next_key, next_sold_at < sold_at FROM dw.f WHERE id = 1", "20240630|20210103|t");
    }

    @Test
    void aRowWhoseJoinKeyCannotBeComputedIsQuarantined() {
        commit(
                "CREATE TABLE band (id int PRIMARY KEY, label text); INSERT INTO band VALUES (10, 'ten'); UPDATE sale SET price = 'n/a' WHERE id = 2");
        rig.config = """
                models:
                  dim_s: {kind: dimension, from: src.sale, join: {band: {from: src.band, by: CAST(price AS int)}}, columns: [label]}
                  f: {kind: fact, from: src.sale, join: {band: {from: src.band, by: CAST(price AS int)}}, columns: [label]}""";
        rig.sync();
        commit("UPDATE band SET label = 'X'");
        assertThat(rig.troubledModels()).isEmpty();
        expect("SELECT id, label FROM dw.f ORDER BY id", "1|X", "3|NULL");
        expect("SELECT id, label FROM dw.dim_s WHERE is_current AND s_key <> 0 ORDER BY id", "1|X", "3|NULL");
        expect("SELECT row_key, model FROM millrace.rejects ORDER BY 2", "id=2|dim_s", "id=2|f");
    }

    @Test
    void aGroupWhoseRatioCannotBeComputedIsQuarantinedInPostgresql() {
        rig.config =
                "models: {s: {kind: summary, from: src.sale, group: [shop], columns: {ratio: 12 % (count(*) - 1)}}}";
        if (engine == Engine.DUCKDB) {
            assertThat(rig.troubledModels()).singleElement().asString().containsIgnoringCase("zero");
            return;
        }
        assertThat(rig.troubledModels()).isEmpty();
        expect("SELECT shop, ratio FROM dw.s", "a|0");
        expect("SELECT row_key FROM millrace.rejects", "id=3");
        commit("INSERT INTO sale (id) VALUES (4)");
        rig.catchUp();
        expect("SELECT count(ratio), (SELECT count(*) FROM millrace.rejects) FROM dw.s", "2|0");
    }

    @Test
    void aFromOrAKeyThatNamesNoModelIsRefusedWithItsFix() {
        rig.config = "models: {f: {kind: fact, from: sale}}";
        assertThatThrownBy(rig::sync).hasMessageContainingAll("line 1", "write source.table");
        rig.config =
                "models: {dim_d: {kind: calendar}, f: {kind: fact, from: src.sale, keys: {k: {dimension: dim_e, by: id}}}}";
        assertThatThrownBy(rig::sync).hasMessageContainingAll("line 1", "Did you mean dim_d?");
    }
}
