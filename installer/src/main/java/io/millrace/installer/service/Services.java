package io.millrace.installer.service;

import io.grpc.BindableService;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.millrace.agent.Agent;
import io.millrace.collector.Collector;
import io.millrace.installer.config.AgentFile;
import io.millrace.installer.config.CollectorFile;
import io.millrace.installer.config.Folder;
import io.millrace.installer.console.Console;
import io.millrace.installer.credentials.Credentials;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.ClientKeys;
import io.millrace.proto.endpoint.TlsChannels;
import io.millrace.proto.endpoint.TlsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * A command's way to the folder's services: each is joined if it is running, and otherwise hosted until this is closed.
 * Ask for each at most once, and for the collector first, so that two commands never wait for each other.
 */
public final class Services implements AutoCloseable {
    private static final String AGENT = "agent";
    private static final String COLLECTOR = "collector";

    private final Folder folder;
    private final Console console;
    private final Shutdown shutdown;
    private final Credentials credentials;
    private final Lifetime lifetime = new Lifetime();

    /** An agent and the collector that it feeds. */
    public record Pipeline(Running collector, Running agent) {}

    public Services(Folder folder, Console console, Shutdown shutdown) {
        this.folder = folder;
        this.console = console;
        this.shutdown = shutdown;
        this.credentials = new Credentials(folder);
    }

    /** The collector's admin services. If none is running, they are hosted, and no agent can reach them. */
    public Channel collector() {
        return seat(COLLECTOR)
                .take(Tenure.PRIVATE)
                .map(address -> connect(COLLECTOR, address))
                .orElseGet(() -> {
                    Collector collector = lifetime.keep(newCollector());
                    return embed(List.of(collector.admin(), collector.sequences()));
                });
    }

    /** The agent's admin service. If none is running, it is hosted, and captures nothing. */
    public Channel agent() {
        return seat(AGENT)
                .take(Tenure.PRIVATE)
                .map(address -> connect(AGENT, address))
                .orElseGet(() -> embed(List.of(
                        lifetime.keep(new Agent(folder.agent().config())).admin())));
    }

    /** A collector that agents can reach at the address in its config. */
    public Running runCollector(Tenure tenure) {
        return runCollector(tenure, true, CollectorFile::listen);
    }

    /** A capturing agent that feeds the collectors in its config. */
    public Running runAgent(Tenure tenure) {
        // Asked before the agent's seat is taken, as the order of seats requires.
        Optional<Address> ownCollector =
                folder.collectorAddress().port() == 0 ? published(COLLECTOR) : Optional.empty();
        return runAgent(tenure, file -> new Uplinks(folder, credentials, lifetime).configured(file, ownCollector));
    }

    /** The folder's agent feeding the folder's collector. */
    public Pipeline runBoth(Tenure tenure) {
        folder.require(Folder.AGENT_FILE);
        folder.require(Folder.COLLECTOR_FILE);
        boolean agentRuns = published(AGENT).isPresent();
        if (!agentRuns) {
            // Read first, so that a mistake in it is known before the warehouse is touched.
            folder.agent();
        }
        Running collector = runCollector(tenure, false, file -> agentRuns ? file.listen() : Address.FREE_LOOPBACK);
        Uplinks uplinks = new Uplinks(folder, credentials, lifetime);
        Address target = collector.address().fromThisMachine();
        return new Pipeline(
                collector,
                runAgent(tenure, file -> List.of(uplinks.local(file.config().name(), target))));
    }

    @Override
    public void close() {
        lifetime.close();
    }

    private Collector newCollector() {
        return new Collector(() -> folder.collector().config());
    }

    /** A {@code strict} one refuses a bad model at once. A sync first lets any column arrive that is new in the source. */
    private Running runCollector(Tenure tenure, boolean strict, Function<CollectorFile, Address> listen) {
        Seat seat = seat(COLLECTOR);
        return seat.take(tenure).map(address -> joined(COLLECTOR, address)).orElseGet(() -> {
            CollectorFile file = folder.collector();
            Collector collector = lifetime.keep(newCollector());
            if (strict) {
                collector.checkModels();
            }
            List<BindableService> admin = List.of(collector.admin(), collector.sequences());
            Address address = serve(
                    listen.apply(file),
                    "listen in " + Folder.COLLECTOR_FILE,
                    Map.of(
                            Caller.Role.AGENT,
                            List.of(collector.ingest(), credentials.renewal()),
                            Caller.Role.ADMIN,
                            admin));
            publish(seat, address, tenure);
            return new Running(COLLECTOR, address, true, () -> embed(admin));
        });
    }

    private Running runAgent(Tenure tenure, Function<AgentFile, List<ManagedChannel>> uplinks) {
        Seat seat = seat(AGENT);
        return seat.take(tenure).map(address -> joined(AGENT, address)).orElseGet(() -> {
            AgentFile file = folder.agent();
            List<ManagedChannel> collectors = uplinks.apply(file);
            Agent agent = lifetime.keep(new Agent(file.config()));
            List<BindableService> admin = List.of(agent.admin());
            Address address = serve(file.admin(), "admin in " + Folder.AGENT_FILE, Map.of(Caller.Role.ADMIN, admin));
            agent.start(collectors);
            publish(seat, address, tenure);
            return new Running(AGENT, address, true, () -> embed(admin));
        });
    }

    private Seat seat(String service) {
        folder.require(service.equals(AGENT) ? Folder.AGENT_FILE : Folder.COLLECTOR_FILE);
        return lifetime.keep(new Seat(folder, service, console));
    }

    /**
     * Where a service runs, waiting for one that is starting. Not for a seat that this process has taken: closing any
     * channel to a file drops all its locks.
     */
    private Optional<Address> published(String service) {
        try (Seat seat = new Seat(folder, service, console)) {
            return seat.take(Tenure.PRIVATE);
        }
    }

    private void publish(Seat seat, Address address, Tenure tenure) {
        seat.publish(address, tenure);
        lifetime.atEnd(() -> {
            seat.withdraw();
            if (tenure == Tenure.PASSING && !shutdown.isRequested()) {
                seat.awaitGuests();
            }
        });
    }

    private Address serve(Address listen, String setting, Map<Caller.Role, List<BindableService>> services) {
        try {
            lifetime.everyHour(credentials::admin);
            return lifetime.keep(new TlsServer(listen, credentials.server(), credentials::admits, services))
                    .address();
        } catch (IOException e) {
            String reason =
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            throw new UserException(
                    "Cannot listen on " + listen + ": " + reason.replaceFirst(".*: ", "") + ".",
                    "Free that address, or change " + setting + ".",
                    e);
        }
    }

    private Running joined(String service, Address address) {
        return new Running(service, address, false, () -> connect(service, address));
    }

    private Channel connect(String service, Address address) {
        String fix = "Restart the " + service + ", which began before " + Credentials.AUTHORITY_FILE + " was replaced.";
        return lifetime.keepChannel(TlsChannels.open(service, address, new ClientKeys(credentials.admin()), fix));
    }

    private Channel embed(List<BindableService> services) {
        String name = InProcessServerBuilder.generateName();
        InProcessServerBuilder builder = InProcessServerBuilder.forName(name);
        services.forEach(builder::addService);
        try {
            Server server = builder.build().start();
            lifetime.atEnd(server::shutdownNow);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lifetime.keepChannel(InProcessChannelBuilder.forName(name).build());
    }
}
