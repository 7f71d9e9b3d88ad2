package io.millrace.pipeline;

import java.nio.file.Files;
import io.millrace.installer.config.Folder;
import java.util.Map;
import static java.util.stream.Collectors.joining;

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
import io.millrace.collector.ModelConfig;
import io.millrace.proto.endpoint.Caller;
import io.millrace.testing.TestDatabase;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.QueryRequest;
import io.millrace.v1.ReserveRequest;
import io.millrace.v1.SequencesGrpc;
import io.millrace.v1.SyncRequest;
import io.millrace.v1.VerifyRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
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
    long collectorMemory = 1L << 30;

    private final Path folder;
    private Collector collector;
    private Agent agent;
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
        String login = warehouse.user() == null ? "" : ", user: " + warehouse.user() + ", password: " + warehouse.password();
        try {
            Files.writeString(folder.resolve("collector.yaml"), config + "\nwarehouse: {url: '" + warehouse.url() + "'" + login + more + "}\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Folder(folder, Map.of()).collector().config();
    }

    /** Starts both, and leaves them running. */
    void follow() {
        if (server != null) {
            return;
        }
        collector = new Collector(() -> read(folder, warehouse, readers.isEmpty() ? "" : ", readers: " + readers, config), collectorMemory);
        agent = new Agent(new AgentConfig("src", source.login(), tables, agentFolder(), maxBuffer));
        try {
            server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .addService(collector.ingest())
                    .addService(collector.admin())
                    .addService(collector.sequences())
                    .addService(agent.admin())
                    .intercept(new AsAgent())
                    .build()
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        channel = Grpc.newChannelBuilder("localhost:" + server.getPort(), InsecureChannelCredentials.create())
                .build();
        agent.start(List.of(channel));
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
