package io.millrace.proto.endpoint;

import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.cert.X509Certificate;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Serves under mutual TLS: each service to one role, and health and reflection to both. */
public final class TlsServer implements AutoCloseable {
    private static final int MAX_MESSAGE_BYTES = 16 << 20;
    private static final int STOP_SECONDS = 5;

    private final HealthStatusManager health = new HealthStatusManager();
    private final Server server;
    private final Address address;

    /**
     * Starts serving.
     *
     * @param admitted whether one of the authority's certificates still counts
     * @throws IOException if it cannot listen there
     */
    public TlsServer(
            Address listen,
            Identity identity,
            Predicate<X509Certificate> admitted,
            Map<Caller.Role, List<BindableService>> services)
            throws IOException {
        InetSocketAddress socket = new InetSocketAddress(listen.host(), listen.port());
        if (socket.isUnresolved()) {
            throw new UnknownHostException("unknown host");
        }
        NettyServerBuilder builder = NettyServerBuilder.forAddress(socket)
                .sslContext(
                        GrpcSslContexts.configure(SslContextBuilder.forServer(identity.key(), identity.certificate()))
                                .trustManager(identity.authority())
                                .clientAuth(ClientAuth.REQUIRE)
                                .protocols(Transport.PROTOCOL)
                                .build())
                .flowControlWindow(Transport.WINDOW_BYTES)
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .keepAliveTime(Transport.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                .keepAliveTimeout(Transport.KEEPALIVE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .permitKeepAliveTime(Transport.KEEPALIVE_SECONDS / 2, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true);
        services.forEach((role, offered) -> offered.forEach(service -> {
            builder.addService(ServerInterceptors.intercept(service, new RoleCheck(Set.of(role), admitted)));
            health.setStatus(service.bindService().getServiceDescriptor().getName(), ServingStatus.SERVING);
        }));
        for (BindableService service : List.of(health.getHealthService(), ProtoReflectionServiceV1.newInstance())) {
            builder.addService(
                    ServerInterceptors.intercept(service, new RoleCheck(EnumSet.allOf(Caller.Role.class), admitted)));
        }
        server = builder.build().start();
        address = new Address(listen.host(), server.getPort());
    }

    /** Where it listens, with the port that it took. */
    public Address address() {
        return address;
    }

    /** Cancels open calls, since an agent's stream never ends by itself. */
    @Override
    public void close() {
        health.enterTerminalState();
        try {
            server.shutdownNow().awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
