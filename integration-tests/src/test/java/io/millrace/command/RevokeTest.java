package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.installer.config.Folder;
import io.millrace.installer.credentials.Authority;
import io.millrace.installer.credentials.Credentials;
import io.millrace.installer.credentials.PemFiles;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.Subjects;
import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Credentials that are withdrawn, and ones that renew themselves. */
class RevokeTest extends CommandFixture {
    private Path hub;
    private Path store;
    private TestDatabase shop;

    @BeforeEach
    void enrollAnAgent() throws Exception {
        hub = home.resolve("hub");
        store = home.resolve("store");
        collector(hub, "listen: localhost:0\n");
        new Credentials(new Folder(hub, Map.of())).enroll("shop");
        millrace(hub, "collector").says("listening");
        shop = shop(store, "collector: " + Files.readString(hub.resolve("data/collector.address")));
        Files.copy(hub.resolve("shop.pem"), store.resolve("shop.pem"));
    }

    @Test
    void aRevokedAgentIsCutOffUntilItIsEnrolledAgain() throws Exception {
        Run agent = millrace(store, "agent").says("connected to the collector");
        millrace(hub, "verify").says("item");
        millrace(hub, "revoke", "shopp").exits(2).says("shop?");
        millrace(hub, "revoke", "shop").exits(0);
        agent.says("revoked");
        shop.execute("INSERT INTO item VALUES (3, 'jam')");
        agent.stop().exits(0);

        millrace(hub, "enroll", "shop").exits(0);
        millrace(store, "agent", "--once").exits(2).says("revoked");
        assertThat(millrace(hub, "query", "SELECT name FROM shop.item").exits(0).out())
                .doesNotContain("jam");
        Files.copy(hub.resolve("shop.pem"), store.resolve("shop.pem"), StandardCopyOption.REPLACE_EXISTING);
        millrace(store, "agent", "--once").exits(0);
        millrace(hub, "query", "SELECT name FROM shop.item").exits(0).says("jam");
    }

    @Test
    void ageingCredentialsAreRenewedUnderANewKeyAndRevokedWithTheOld() throws Exception {
        Identity old = age(store.resolve("shop.pem"), 300);
        Identity oldAdmin = age(hub.resolve(Credentials.ADMIN_FILE), 400);
        millrace(store, "agent", "--once").exits(0);
        millrace(hub, "status").exits(0);

        Identity renewed = PemFiles.read(store.resolve("shop.pem"), "");
        assertThat(renewed.key()).isNotEqualTo(old.key());
        assertThat(renewed.certificate().getNotAfter().toInstant())
                .isAfter(Instant.now().plus(Duration.ofDays(360)));
        assertThat(Files.getPosixFilePermissions(store.resolve("shop.pem")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        Credentials credentials = new Credentials(new Folder(hub, Map.of()));
        Identity admin = PemFiles.read(hub.resolve(Credentials.ADMIN_FILE), "");
        assertThat(Stream.of(old, renewed, oldAdmin, admin).map(each -> credentials.admits(each.certificate())))
                .containsExactly(true, true, false, true);

        credentials.revoke("shop");
        millrace(hub, "revoke", "--admin").exits(0);
        assertThat(Stream.of(old, renewed, admin)).noneMatch(each -> credentials.admits(each.certificate()));
        millrace(hub, "status").exits(0);
    }

    @Test
    void expiredCredentialsNameTheirFix() throws Exception {
        age(store.resolve("shop.pem"), 366);
        millrace(store, "agent", "--once").exits(2).says("expired").says("millrace enroll shop");
    }

    /** Replaces a file with one for the same holder that was issued so many days ago. */
    private Identity age(Path file, int days) {
        X509Certificate now = PemFiles.read(file, "").certificate();
        Identity aged = new Authority(PemFiles.read(hub.resolve(Credentials.AUTHORITY_FILE), ""))
                .stored(
                        Subjects.caller(now).orElseThrow(),
                        Subjects.enrolment(now).orElseThrow(),
                        Instant.now().minus(Duration.ofDays(days)));
        PemFiles.write(file, aged, "");
        return aged;
    }
}
