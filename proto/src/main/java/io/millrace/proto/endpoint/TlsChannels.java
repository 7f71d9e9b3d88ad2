package io.millrace.proto.endpoint;

import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.millrace.proto.UserException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;

/** Opens channels under mutual TLS. */
public final class TlsChannels {
    private static final int RECONNECT_MILLIS = 500;

    private TlsChannels() {}

    /**
     * Connects when first used, and again whenever it must. A call that cannot connect fails with a description for the
     * user: as UNAUTHENTICATED if the two ends do not trust each other, and otherwise as UNAVAILABLE.
     *
     * @param server what it is called in those descriptions, such as "collector"
     * @param distrustFix what the user should do about UNAUTHENTICATED
     */
    public static ManagedChannel open(String server, Address address, ClientKeys keys, String distrustFix) {
        Identity identity = keys.identity();
        try {
            ManagedChannel channel = NettyChannelBuilder.forAddress(address.host(), address.port())
                    .sslContext(GrpcSslContexts.forClient()
                            .keyManager(keys.manager())
                            .trustManager(identity.authority())
                            .protocols(Transport.PROTOCOL)
                            .build())
                    .overrideAuthority(Identity.SERVER_NAME)
                    .flowControlWindow(Transport.WINDOW_BYTES)
                    // A page of a query holds at least one row, of any size.
                    .maxInboundMessageSize(Integer.MAX_VALUE)
                    .keepAliveTime(Transport.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
                    .keepAliveTimeout(Transport.KEEPALIVE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    // Retries would keep a copy of what is sent, which the agent's buffer already holds.
                    .disableRetry()
                    .disableServiceConfigLookUp()
                    .intercept(new ConnectionFailures("the " + server + " at " + address, distrustFix))
                    .build();
            reconnectQuickly(channel);
            return channel;
        } catch (SSLException e) {
            throw new UserException(
                    "Cannot use the credentials of " + identity + ": " + e.getMessage(), distrustFix, e);
        }
    }

    /** gRPC's pause between attempts grows to two minutes, and has no setting. */
    private static void reconnectQuickly(ManagedChannel channel) {
        CompletableFuture.delayedExecutor(RECONNECT_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
                        channel.resetConnectBackoff();
                    }
                    if (!channel.isShutdown()) {
                        reconnectQuickly(channel);
                    }
                });
    }
}
