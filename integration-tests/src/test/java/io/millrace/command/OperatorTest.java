package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.TestDatabase;
import org.junit.jupiter.api.Test;

/** The commands with which an operator mends a warehouse, and a SQLite log that outgrows its bound. */
class OperatorTest extends CommandFixture {
    private static final String CAUSES = "SELECT detail FROM millrace.events WHERE kind = 'reload'";

    @Test
    void repairResyncPauseAndResume() throws Exception {
        TestDatabase shop = shop(home, "");
        collector(home, "");
        millrace(home, "sync").exits(0);
        TestDatabase.duckdb(home.resolve("warehouse.duckdb")).execute("DELETE FROM shop.item WHERE id = 1");
        millrace(home, "verify").exits(1).says("missing: id=1").says("--repair");
        millrace(home, "verify", "--repair")
                .exits(0)
                .says("Reloaded shop.item.")
                .says("agree");
        millrace(home, "resync", "iten").exits(2).says("item?");
        millrace(home, "resync", "item").exits(0);
        millrace(home, "pause").exits(0).says("shop");
        shop.execute("INSERT INTO item VALUES (3, 'jam')");
        millrace(home, "status").exits(1).says("paused");
        millrace(home, "sync").exits(2).says("millrace resume");
        millrace(home, "resume").exits(0);
        millrace(home, "verify").exits(0).says("3 rows");
        millrace(home, "query", CAUSES)
                .exits(0)
                .says("verify found differences")
                .says("resync was asked for");
    }

    @Test
    void withNoAgentASqliteLogStaysWithinItsBound() throws Exception {
        TestDatabase shop = shop(home, "max_backlog: 1MB\n");
        collector(home, "");
        millrace(home, "sync").exits(0);
        shop.execute("""
                WITH RECURSIVE n(id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id < 20000)
                INSERT INTO item SELECT id, hex(randomblob(150)) FROM n""");
        assertThat(shop.rows("SELECT sum(length(v2)) BETWEEN 500000 AND 1200000 FROM millrace_shop_log"))
                .containsExactly("1");
        millrace(home, "verify").exits(0).says("20,000 rows");
        millrace(home, "query", CAUSES).exits(0).says("max_backlog");
    }
}
