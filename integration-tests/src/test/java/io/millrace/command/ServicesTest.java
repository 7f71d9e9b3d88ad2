package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;

/** Services as processes, and commands beside them. */
class ServicesTest extends CommandFixture {
    private static final String ANY_PORT = "listen: localhost:0\n";
    private static final String NAMES = "SELECT name FROM shop.item WHERE name IS NOT NULL ORDER BY id";

    @Test
    void anAgentElsewhereNeedsTheFileThatItsCollectorWrote() throws Exception {
        Path hub = home.resolve("hub");
        Path store = home.resolve("store");
        Path stranger = home.resolve("stranger");
        collector(hub, ANY_PORT);
        collector(stranger, "");
        millrace(hub, "enroll", "shop").exits(0);
        millrace(stranger, "enroll", "shop").exits(0);
        Run collector = millrace(hub, "collector").says("listening");
        shop(store, "collector: " + Files.readString(hub.resolve("data/collector.address")));

        millrace(store, "agent").exits(2).says("millrace enroll shop");
        Files.copy(stranger.resolve("shop.pem"), store.resolve("shop.pem"));
        millrace(store, "agent").exits(2).says("another authority");
        Files.copy(hub.resolve("shop.pem"), store.resolve("shop.pem"), StandardCopyOption.REPLACE_EXISTING);
        millrace(store, "agent", "--once").exits(0);

        assertThat(millrace(hub, "query", "--csv", NAMES).exits(0).out()).isEqualTo("name\ntea\n");
        assertThat(collector.stop().exits(0).errors().lines()).allMatch(line -> line.matches("\\d{4}-\\S+Z [A-Z]+ .*"));
    }

    @Test
    void servicesInOneFolderNeedNoEnrolmentAndCommandsUseThem() throws Exception {
        TestDatabase shop = shop(home, "");
        collector(home, ANY_PORT);
        Run collector = millrace(home, "collector").says("listening");
        Run agent = millrace(home, "agent").says("The agent is running");

        millrace(home, "collector").exits(2).says("already running");
        millrace(home, "agent").exits(2).says("already running");
        millrace(home, "uninstall").exits(2);
        shop.execute("INSERT INTO item VALUES (3, 'jam')");
        millrace(home, "verify").exits(0).says("3 rows");
        millrace(home, "status", "--max-lag", "1h").exits(0).says("Source shop: connected");

        agent.stop().exits(0);
        shop.execute("INSERT INTO item VALUES (4, 'oil')");
        millrace(home, "sync").exits(0);
        assertThat(millrace(home, "query", "--csv", NAMES).exits(0).out()).isEqualTo("name\ntea\njam\noil\n");
        collector.stop().exits(0);
    }

    @Test
    void aServiceWaitsForADatabaseThatIsDown() throws Exception {
        try (Socket silent = new Socket()) {
            silent.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            collector(
                    home,
                    ANY_PORT + "warehouse: {url: 'jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/dw'}");
            Run collector = millrace(home, "collector").says("will keep trying");
            collector(home, ANY_PORT);
            collector.says("listening").stop().exits(0);
        }
    }

    @Test
    void aKilledFollowerLeavesNothingInTheWay() throws Exception {
        TestDatabase shop = shop(home, "");
        collector(home, "");
        Run follower = millrace(home, "sync", "--follow").says("Following");
        millrace(home, "query", NAMES).exits(0).says("tea");

        follower.kill();
        shop.execute("INSERT INTO item VALUES (3, 'jam')");
        millrace(home, "sync").exits(0);
        millrace(home, "query", NAMES).exits(0).says("jam");
        assertThat(temporary).isEmptyDirectory();
    }
}
