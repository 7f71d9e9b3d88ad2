package io.millrace.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.BindableService;
import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.millrace.agent.Agent;
import io.millrace.agent.AgentConfig;
import io.millrace.collector.Collector;
import io.millrace.collector.CollectorConfig;
import io.millrace.installer.config.Folder;
import io.millrace.proto.endpoint.Caller;
import io.millrace.testing.TestDatabase;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.AgentStatusRequest;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.PauseRequest;
import io.millrace.v1.PlanRequest;
import io.millrace.v1.QueryRequest;
import io.millrace.v1.RebuildRequest;
import io.millrace.v1.ReserveRequest;
import io.millrace.v1.ResyncRequest;
import io.millrace.v1.SequencesGrpc;
import io.millrace.v1.SyncRequest;
import io.millrace.v1.TableVerdict;
import io.millrace.v1.VerifyRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An agent named {@code src} and a collector, on loopback without TLS. They start when needed, and can be stopped. */
final class Rig implements AutoCloseable {
    final TestDatabase source;
    TestDatabase warehouse;

    /** The text of collector.yaml, less its warehouse. */
    String config = "";

    String readers = "";
    List<AgentConfig.TableRule> tables = List.of();
    long maxBuffer = 1L << 30;
    long maxBacklog = 1L << 32;
    long collectorMemory = 1L << 30;

    private final Path folder;
    private Collector collector;
    private Agent agent;
    private boolean capturing;
    private Server server;
    private ManagedChannel channel;

    Rig(Path folder, TestDatabase source, TestDatabase warehouse) {
        this.folder = folder;
        this.source = source;
        this.warehouse = warehouse;
    }

    Path agentFolder() {
        return folder.resolve("agent");
    }

    void history(String pattern) {
        config += "mirrors: {" + pattern + ": {history: true}}\n";
    }

    static CollectorConfig read(Path folder, TestDatabase warehouse, String more, String config) {
        String login =
                warehouse.user() == null ? "" : ", user: " + warehouse.user() + ", password: " + warehouse.password();
        try {
            Files.writeString(
                    folder.resolve("collector.yaml"),
                    config + "\nwarehouse: {url: '" + warehouse.url() + "'" + login + more + "}\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Folder(folder, Map.of()).collector().config();
    }

    /** Starts both, and leaves them running. With no source there is no agent. */
    void follow() {
        serve();
        if (agent != null && !capturing) {
            agent.start(List.of(channel));
            capturing = true;
        }
    }

    /** Answers calls, and captures nothing. */
    private void serve() {
        if (server != null) {
            return;
        }
        collector = new Collector(
                () -> read(folder, warehouse, readers.isEmpty() ? "" : ", readers: " + readers, config),
                collectorMemory);
        List<BindableService> services =
                new ArrayList<>(List.of(collector.ingest(), collector.admin(), collector.sequences()));
        if (source != null) {
            agent = new Agent(new AgentConfig("src", source.login(), tables, agentFolder(), maxBuffer, maxBacklog));
            services.add(agent.admin());
        }
        try {
            server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .addServices(
                            services.stream().map(BindableService::bindService).toList())
                    .intercept(new AsAgent())
                    .build()
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        channel = Grpc.newChannelBuilder("localhost:" + server.getPort(), InsecureChannelCredentials.create())
                .build();
    }

    Channel channel() {
        return channel;
    }

    /** Each step of the plan: its name, action and details. */
    List<String> plan() {
        serve();
        return admin().plan(PlanRequest.getDefaultInstance()).getStepsList().stream()
                .map(step -> step.getName() + " " + step.getAction().name().replace("ACTION_", "") + " "
                        + step.getDetailsList())
                .toList();
    }

    void rebuild(String... models) {
        serve();
        assertThat(admin().rebuild(RebuildRequest.newBuilder()
                                .addAllModels(List.of(models))
                                .build())
                        .getModelsCount())
                .isEqualTo(models.length);
    }

    /** Waits until the warehouse has all that is committed, and leaves both running. */
    void catchUp() {
        follow();
        AgentAdminGrpc.newBlockingStub(channel)
                .withDeadlineAfter(2, TimeUnit.MINUTES)
                .sync(SyncRequest.getDefaultInstance())
                .forEachRemaining(status -> {});
    }

    /** As the command does: what is committed afterwards arrives as one backlog. */
    void sync() {
        try {
            catchUp();
        } finally {
            close();
        }
    }

    /** Every difference and problem that {@code verify} finds. */
    List<String> differences() {
        catchUp();
        List<String> found = new ArrayList<>();
        admin().verify(VerifyRequest.getDefaultInstance()).forEachRemaining(verdict -> {
            if (verdict.getMissing() + verdict.getExtra() + verdict.getDifferent() > 0
                    || !verdict.getProblem().isEmpty()) {
                found.add("%s: %s missing, %s extra, %s different %s%s"
                        .formatted(
                                verdict.getTable(),
                                verdict.getMissing(),
                                verdict.getExtra(),
                                verdict.getDifferent(),
                                verdict.getExamplesList(),
                                verdict.getProblem()));
            }
        });
        return found;
    }

    CollectorStatus status() {
        catchUp();
        return admin().status(CollectorStatusRequest.getDefaultInstance());
    }

    /** Each model that is not current, with the reason. */
    List<String> troubledModels() {
        return status().getModelsList().stream()
                .filter(model -> model.getState() != CollectorStatus.Model.State.STATE_CURRENT)
                .map(model -> model.getName() + ": " + model.getDetail())
                .toList();
    }

    /** Each table that has stopped, with the reason. */
    List<String> stoppedTables() {
        return status().getSources(0).getTablesList().stream()
                .filter(table -> table.getState() == CollectorStatus.Table.State.STATE_STOPPED)
                .map(table -> table.getName() + ": " + table.getDetail())
                .toList();
    }

    AgentStatus agentStatus() {
        return AgentAdminGrpc.newBlockingStub(channel).status(AgentStatusRequest.getDefaultInstance());
    }

    void resync(String table) {
        catchUp();
        assertThat(admin().resync(ResyncRequest.newBuilder().addTables(table).build()))
                .toIterable()
                .extracting(TableVerdict::getProblem)
                .containsExactly("");
    }

    void pause(boolean paused) {
        serve();
        assertThat(admin().pause(PauseRequest.newBuilder().setPaused(paused).build())
                        .getSourcesList())
                .containsExactly("src");
    }

    long reserve(String name, long count) {
        follow();
        return SequencesGrpc.newBlockingStub(channel)
                .reserve(ReserveRequest.newBuilder()
                        .setName(name)
                        .setCount(count)
                        .build())
                .getFirst();
    }

    /** The warehouse's rows, spelled alike for both engines. */
    List<String> rows(String sql) {
        boolean wasRunning = server != null;
        if (!wasRunning) {
            return warehouse.rows(sql).stream().map(Rig::alike).toList();
        }
        List<String> rows = new ArrayList<>();
        admin().query(QueryRequest.newBuilder().setSql(sql).build())
                .forEachRemaining(page -> page.getRowsList()
                        .forEach(row -> rows.add(alike(row.getValuesList().stream()
                                .map(value -> value.hasText() ? value.getText() : "NULL")
                                .collect(joining("|"))))));
        return rows;
    }

    @Override
    public void close() {
        if (agent != null) {
            agent.close();
        }
        if (server != null) {
            channel.shutdownNow();
            server.shutdownNow();
        }
        if (collector != null) {
            collector.close();
        }
        capturing = false;
        agent = null;
        collector = null;
        server = null;
    }

    CollectorAdminGrpc.CollectorAdminBlockingStub admin() {
        return CollectorAdminGrpc.newBlockingStub(channel).withDeadlineAfter(2, TimeUnit.MINUTES);
    }

    private static String alike(String row) {
        return row.replaceAll("(?<=^|\\|)true(?=$|\\|)", "t").replaceAll("(?<=^|\\|)false(?=$|\\|)", "f");
    }

    private static final class AsAgent implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            Context context = Context.current().withValue(Caller.CURRENT, new Caller(Caller.Role.AGENT, "src"));
            return Contexts.interceptCall(context, call, headers, next);
        }
    }
}
