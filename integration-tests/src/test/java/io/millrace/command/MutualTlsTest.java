package io.millrace.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import io.millrace.collector.Collector;
import io.millrace.installer.config.Folder;
import io.millrace.installer.credentials.Authority;
import io.millrace.installer.credentials.Credentials;
import io.millrace.proto.endpoint.Address;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.ClientKeys;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.TlsChannels;
import io.millrace.proto.endpoint.TlsServer;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.IngestGrpc;
import io.millrace.v1.ReserveRequest;
import io.millrace.v1.SequencesGrpc;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who a collector on loopback lets in, and whom an agent believes. */
class MutualTlsTest {
    private final List<ManagedChannel> channels = new ArrayList<>();

    @TempDir
    Path home;

    private Credentials credentials;
    private Collector collector;
    private TlsServer server;

    @BeforeEach
    void serve() throws IOException {
        CommandFixture.collector(home, "");
        Folder folder = new Folder(home, Map.of());
        credentials = new Credentials(folder);
        collector = new Collector(() -> folder.collector().config());
        server = new TlsServer(
                Address.FREE_LOOPBACK,
                credentials.server(),
                credentials::admits,
                Map.of(
                        Caller.Role.AGENT,
                        List.of(collector.ingest()),
                        Caller.Role.ADMIN,
                        List.of(collector.admin(), collector.sequences())));
    }

    @AfterEach
    void stop() {
        channels.forEach(ManagedChannel::shutdownNow);
        server.close();
        collector.close();
    }

    @Test
    void healthAndReflectionAnswerBothRoles() throws Exception {
        for (Identity identity : List.of(credentials.admin(), credentials.localAgent("shop"))) {
            Channel channel = open(server, identity);
            assertThat(health(channel)).isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
            var reflection = ServerReflectionGrpc.newBlockingV2Stub(channel).serverReflectionInfo();
            reflection.write(
                    ServerReflectionRequest.newBuilder().setListServices("").build());
            assertThat(reflection.read().getListServicesResponse().getServiceList())
                    .extracting(ServiceResponse::getName)
                    .contains("millrace.v1.CollectorAdmin");
        }
    }

    @Test
    void anAgentCannotCallTheAdminServicesEvenIfItIsNamedAdmin() {
        Channel agent = open(server, credentials.localAgent("admin"));
        ReserveRequest request =
                ReserveRequest.newBuilder().setName("t").setCount(1).build();
        assertThatThrownBy(() ->
                        CollectorAdminGrpc.newBlockingStub(agent).status(CollectorStatusRequest.getDefaultInstance()))
                .hasMessageStartingWith("PERMISSION_DENIED");
        assertThatThrownBy(() -> SequencesGrpc.newBlockingStub(agent).reserve(request))
                .hasMessageStartingWith("PERMISSION_DENIED");
        assertThat(SequencesGrpc.newBlockingStub(open(server, credentials.admin()))
                        .reserve(request)
                        .getFirst())
                .isEqualTo(1);
    }

    @Test
    void anAdminCannotSendChanges() {
        assertThatThrownBy(() -> IngestGrpc.newBlockingV2Stub(open(server, credentials.admin())).stream()
                        .read())
                .hasMessageStartingWith("PERMISSION_DENIED");
    }

    @Test
    void aCallerWithoutACertificateFromThisAuthorityGetsNowhere() throws Exception {
        Identity foreign = Authority.create().local(new Caller(Caller.Role.ADMIN, "admin"));
        Identity trusting = new Identity(
                foreign.key(), foreign.certificate(), credentials.admin().authority());
        byte[] authority = ("-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(trusting.authority().getEncoded()) + "\n-----END CERTIFICATE-----\n")
                .getBytes(UTF_8);
        List<Channel> callers = List.of(
                open(InsecureChannelCredentials.create()),
                open(TlsChannelCredentials.newBuilder()
                        .trustManager(new ByteArrayInputStream(authority))
                        .build()),
                open(server, trusting));
        callers.forEach(caller ->
                assertThatThrownBy(() -> health(caller)).hasMessageMatching("(?s)(UNAVAILABLE|UNAUTHENTICATED).*"));
        assertThatThrownBy(() -> health(open(server, foreign)))
                .hasMessageContainingAll("UNAUTHENTICATED", "another authority", "Enroll again.");
    }

    @Test
    void anAgentsCertificateIsNoGoodForAServer() throws IOException {
        try (TlsServer misconfigured =
                new TlsServer(Address.FREE_LOOPBACK, credentials.localAgent("shop"), credentials::admits, Map.of())) {
            assertThatThrownBy(() -> health(open(misconfigured, credentials.localAgent("other"))))
                    .hasMessageStartingWith("UNAUTHENTICATED");
        }
    }

    @Test
    void enrollingWritesAPrivateFileAndReplacesNoOtherCredentials() throws IOException {
        Identity admin = credentials.admin();
        Path file = credentials.enroll("admin");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(new Credentials(new Folder(home, Map.of())).admin()).isEqualTo(admin);
        assertThat(Credentials.enrolled("admin", file).authority()).isEqualTo(admin.authority());
        for (Path secret :
                List.of(file, home.resolve(Credentials.ADMIN_FILE), home.resolve(Credentials.AUTHORITY_FILE))) {
            assertThat(Files.getPosixFilePermissions(secret)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void anAgentNamesWhatIsWrongWithItsFile() throws IOException {
        Path other = credentials.enroll("other");
        assertThatThrownBy(() -> Credentials.enrolled("shop", other))
                .hasMessageContaining("for the source other, not shop");
        assertThatThrownBy(() -> Credentials.enrolled("admin", home.resolve(Credentials.ADMIN_FILE)))
                .hasMessageContaining("not an agent's");
        Files.writeString(other, Files.readString(other).substring(0, 500));
        assertThatThrownBy(() -> Credentials.enrolled("other", other))
                .hasMessageContainingAll("Invalid credentials", "millrace enroll other");
    }

    private Channel open(TlsServer target, Identity identity) {
        return keep(TlsChannels.open("collector", target.address(), new ClientKeys(identity), "Enroll again."));
    }

    private Channel open(ChannelCredentials given) {
        return keep(Grpc.newChannelBuilder(server.address().toString(), given).build());
    }

    private Channel keep(ManagedChannel channel) {
        channels.add(channel);
        return channel;
    }

    private static HealthCheckResponse.ServingStatus health(Channel channel) {
        return HealthGrpc.newBlockingStub(channel)
                .check(HealthCheckRequest.getDefaultInstance())
                .getStatus();
    }
}
