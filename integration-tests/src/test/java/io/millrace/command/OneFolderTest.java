package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Commands in a folder with both files and no service running. */
class OneFolderTest extends CommandFixture {
    @Test
    void initAndSyncGiveAWarehouseToQueryAndVerify() throws Exception {
        TestDatabase source = PostgresServer.shared().newDatabase();
        source.execute(
                "CREATE TABLE item (id int PRIMARY KEY, name text); INSERT INTO item VALUES (1, 'a,\"é\"'), (2, NULL), (3, '')");
        String url = source.url()
                .replace("jdbc:postgresql://", "postgres://" + source.user() + ":" + source.password() + "@");
        millrace(home, "init", url, "dw.duckdb", "--name", "shop").exits(0);
        millrace(home, "sync").exits(0).says("3 rows");

        assertThat(millrace(home, "query", "--csv", "-- all\nSELECT id, name FROM shop.item ORDER BY id")
                        .exits(0)
                        .out())
                .isEqualTo("id,name\n1,\"a,\"\"é\"\"\"\n2,\n3,\"\"\n");
        millrace(home, "query", "DELETE FROM shop.item").exits(2);

        source.execute("DELETE FROM item WHERE id = 3");
        millrace(home, "verify").exits(0).says("shop.item: 2 rows");
        TestDatabase.duckdb(home.resolve("dw.duckdb")).execute("UPDATE shop.item SET name = 'tampered' WHERE id = 2");
        millrace(home, "verify", "item").exits(1).says("1 different");

        JsonObject status = JsonParser.parseString(
                        millrace(home, "status", "--json").exits(0).out())
                .getAsJsonObject();
        assertThat(status.getAsJsonArray("sources")
                        .get(0)
                        .getAsJsonObject()
                        .get("name")
                        .getAsString())
                .isEqualTo("shop");
        millrace(home, "status", "--max-lag", "1ms").exits(1).says("shop: the lag is");
    }

    @Test
    void onlyInstallAndUninstallChangeTheSource() throws Exception {
        TestDatabase shop = shop(home, "");
        collector(home, "");
        String triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger'";

        millrace(home, "status").exits(0);
        String script = millrace(home, "install", "--print").exits(0).out();
        assertThat(shop.rows(triggers)).isEmpty();
        shop.execute(script);
        List<String> printed = shop.rows(triggers);
        assertThat(printed).isNotEmpty();

        millrace(home, "uninstall").exits(0);
        assertThat(shop.rows("SELECT name FROM sqlite_master")).containsExactly("item");
        millrace(home, "install").exits(0).says("item");
        assertThat(shop.rows(triggers)).hasSameSizeAs(printed);
    }

    @Test
    void commandsStartedTogetherAllWork() throws Exception {
        shop(home, "");
        collector(home, "");
        List<Run> syncs = List.of(millrace(home, "sync"), millrace(home, "sync"));
        List<Run> reservations = List.of(
                millrace(home, "sequence", "other", "--count", "10"),
                millrace(home, "sequence", "other", "--count", "10"));
        for (Run sync : syncs) {
            sync.exits(0);
        }
        long first = Long.parseLong(reservations.get(0).exits(0).out().strip());
        long second = Long.parseLong(reservations.get(1).exits(0).out().strip());
        assertThat(Math.abs(first - second)).isGreaterThanOrEqualTo(10);
    }

    @Test
    void aMistakeIsAFewLinesWithNoSecret() throws Exception {
        millrace(home, "sync").exits(2).says("millrace init");
        millrace(home, "sycn").exits(2).says("Did you mean sync?");
        assertThat(millrace(home, "init", "a", "b", "postgres://app:hunter2@db/shop")
                        .exits(2)
                        .errors())
                .doesNotContain("hunter2");

        TestDatabase source = PostgresServer.shared().newDatabase();
        collector(home, "");
        Files.writeString(
                home.resolve("agent.yaml"),
                "name: shop\nsource: {url: '" + source.url() + "', user: nobody, password: hunter2}");
        assertThat(millrace(home, "install").exits(2).errors())
                .contains("Check the user and password")
                .doesNotContain("hunter2")
                .hasLineCount(2);
    }

    @Test
    void theDemoRunsThroughALinkAndLeavesNothingBehind() throws Exception {
        Path link = Files.createSymbolicLink(home.resolve("millrace"), Run.LAUNCHER);
        String said = start(new ProcessBuilder(link.toString(), "demo").directory(home.toFile()))
                .exits(0)
                .out();
        assertThat(said)
                .containsPattern("(?s)Ada +Lisbon +f.*Ada +Porto +f.*Ada +Faro +t")
                .containsPattern("(?s) (\\d+) +NULL +NULL +t.* \\1 +Grace +Braga +f")
                .containsPattern("(?s)lived_there_then.*Braga +\\d+ +\\d+.*Porto +\\d+ +\\d+\\s+\\(5 rows\\)")
                .contains("Source and warehouse agree");
        assertThat(temporary).isEmptyDirectory();
        assertThat(home.toFile().list()).containsExactly("millrace");
    }
}
