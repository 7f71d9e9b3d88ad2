package io.millrace.installer.service;

import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.millrace.installer.config.AgentFile;
import io.millrace.installer.config.Folder;
import io.millrace.installer.credentials.Credentials;
import io.millrace.installer.credentials.Renewer;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import io.millrace.proto.endpoint.ClientKeys;
import io.millrace.proto.endpoint.TlsChannels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Opens an agent's channels to its collectors. */
record Uplinks(Folder folder, Credentials credentials, Lifetime lifetime) {
    private static final int PROBE_SECONDS = 3;

    /** To the folder's own collector, with no enrolment. */
    ManagedChannel local(String source, Address collector) {
        return open(
                collector,
                new ClientKeys(credentials.localAgent(source)),
                "Restart the collector, which began before " + Credentials.AUTHORITY_FILE + " was replaced.");
    }

    /**
     * To the collectors that the config names.
     *
     * @param running where the folder's own collector is, if it is running
     * @throws UserException if the credentials are missing, or every collector refuses them
     */
    List<ManagedChannel> configured(AgentFile agent, Optional<Address> running) {
        String source = agent.config().name();
        Path file = agent.credentials().orElseGet(() -> credentials.agentFile(source));
        boolean own = folder.hasCollector() && agent.credentials().isEmpty() && !Files.exists(file);
        ClientKeys keys = new ClientKeys(own ? credentials.localAgent(source) : Credentials.enrolled(source, file));
        List<Address> addresses = agent.collectors().isEmpty() ? List.of(defaultAddress(running)) : agent.collectors();
        List<ManagedChannel> channels = addresses.stream()
                .map(address -> open(address, keys, Credentials.enrollFix(source, file)))
                .toList();
        Optional<StatusRuntimeException> refusal = Optional.empty();
        for (ManagedChannel channel : channels) {
            refusal = refusal(channel);
            if (refusal.isEmpty()) {
                Renewer renewer = new Renewer(file, keys, channels);
                renewer.renewIfDue();
                lifetime.everyHour(renewer::renewIfDue);
                return channels;
            }
        }
        throw refusal.orElseThrow();
    }

    private Address defaultAddress(Optional<Address> running) {
        Address listen = folder.collectorAddress();
        if (listen.port() != 0) {
            return listen.fromThisMachine();
        }
        return running.orElseThrow(() -> UserException.passing(
                "Cannot find the collector: it takes any free port, and is not running.",
                "Start it, or give listen a port in " + Folder.COLLECTOR_FILE + ".",
                null));
    }

    private ManagedChannel open(Address address, ClientKeys keys, String fix) {
        return lifetime.keepChannel(TlsChannels.open("collector", address, keys, fix));
    }

    /** A collector that is merely away refuses nothing: changes wait for it in the buffer. */
    private static Optional<StatusRuntimeException> refusal(Channel channel) {
        try {
            HealthGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(PROBE_SECONDS, TimeUnit.SECONDS)
                    .check(HealthCheckRequest.getDefaultInstance());
            return Optional.empty();
        } catch (StatusRuntimeException e) {
            return Optional.of(e).filter(failure -> failure.getStatus().getCode() == Status.Code.UNAUTHENTICATED);
        }
    }
}
