package io.millrace.agent.admin;

import com.codahale.metrics.MetricRegistry;
import io.grpc.stub.StreamObserver;
import io.millrace.agent.AgentConfig;
import io.millrace.agent.Pipeline;
import io.millrace.agent.capture.CaptureMetrics;
import io.millrace.agent.capture.Frontier;
import io.millrace.agent.capture.TableSelection;
import io.millrace.agent.source.Source;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Metrics;
import io.millrace.proto.endpoint.Replies;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.AgentStatusRequest;
import io.millrace.v1.InstallReply;
import io.millrace.v1.InstallRequest;
import io.millrace.v1.Position;
import io.millrace.v1.SyncRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What commands ask of an agent, whether or not it is capturing. */
public final class AgentAdminService extends AgentAdminGrpc.AgentAdminImplBase {
    private static final Duration CHECK = Duration.ofMillis(10);
    private static final Duration REPORT = Duration.ofMillis(200);

    private final AgentConfig config;
    private final Source source;
    private final MetricRegistry registry;
    private final CaptureMetrics metrics;
    private final Supplier<Optional<Pipeline>> pipeline;

    public AgentAdminService(
            AgentConfig config, Source source, MetricRegistry registry, Supplier<Optional<Pipeline>> pipeline) {
        this.config = config;
        this.source = source;
        this.registry = registry;
        this.metrics = CaptureMetrics.in(registry);
        this.pipeline = pipeline;
    }

    @Override
    public void status(AgentStatusRequest request, StreamObserver<AgentStatus> reply) {
        Replies.one(reply, () -> status().addAllMetrics(Metrics.of(registry)).build());
    }

    @Override
    public void sync(SyncRequest request, StreamObserver<AgentStatus> replies) {
        Replies.many(replies, this::sync);
    }

    @Override
    public void install(InstallRequest request, StreamObserver<InstallReply> reply) {
        Replies.one(reply, () -> {
            List<TableName> all = source.tables();
            TableSelection selection = new TableSelection(config.tables());
            selection.requireNamed(all);
            List<TableName> tables = request.getTablesCount() == 0
                    ? selection.select(all)
                    : TableSelection.named(config.name(), request.getTablesList(), all);
            if (request.getPrintOnly()) {
                return reply(tables, source.installScript(tables));
            }
            source.install(tables);
            return reply(tables, "");
        });
    }

    @Override
    public void uninstall(InstallRequest request, StreamObserver<InstallReply> reply) {
        Replies.one(reply, () -> {
            List<TableName> named = TableSelection.named(config.name(), request.getTablesList(), source.tables());
            List<TableName> tables = named.isEmpty() ? source.installed() : named;
            if (request.getPrintOnly()) {
                return reply(tables, source.uninstallScript(named));
            }
            if (pipeline.get().isPresent()) {
                throw new UserException(
                        "Cannot uninstall while the agent is running: it would install capture again.",
                        "Stop the agent first.");
            }
            source.uninstall(named);
            return reply(tables, "");
        });
    }

    private void sync(Consumer<AgentStatus> reports) {
        Pipeline running = pipeline.get()
                .orElseThrow(() -> new UserException("Cannot sync: the agent is not capturing.", "Start the agent."));
        long start = System.nanoTime();
        running.capture().hurry();
        long reported = start - REPORT.toNanos();
        Position goal = null;
        while (goal == null || !running.uplink().isApplied(goal)) {
            running.capture().troubles().forEach(trouble -> trouble.throwIfLasting(start));
            running.uplink().trouble().throwIfLasting(start);
            if (System.nanoTime() - reported >= REPORT.toNanos()) {
                reported = System.nanoTime();
                reports.accept(status().build());
            }
            LockSupport.parkNanos(CHECK.toNanos());
            if (goal == null || goal.getEpoch() != running.buffer().epoch()) {
                Frontier frontier = running.capture().frontier();
                goal = frontier != null && frontier.covers(start) ? frontier.position() : null;
            }
        }
        reports.accept(status().build());
    }

    private AgentStatus.Builder status() {
        AgentStatus.Builder status = AgentStatus.newBuilder()
                .setSource(config.name())
                .setRowsRead(metrics.rows().getCount())
                .setRowsExpected(metrics.rowsExpected().getCount())
                .setChangesRead(metrics.changes().getCount());
        pipeline.get().ifPresent(running -> {
            String problem = running.capture().problem();
            status.setCapturing(problem.isEmpty())
                    .setConnected(running.uplink().isConnected())
                    .setProblem(problem.isEmpty() ? running.uplink().trouble().description() : problem)
                    .setBufferBytes(running.buffer().bytes())
                    .setBufferBatches(running.buffer().batches());
            status.addAllTables(running.capture().tables());
            Frontier frontier = running.capture().frontier();
            if (frontier != null) {
                status.setSourceLagMillis(frontier.ageMillis());
            }
        });
        return status;
    }

    private static InstallReply reply(List<TableName> tables, String script) {
        return InstallReply.newBuilder()
                .addAllTables(tables.stream().map(TableName::toString).toList())
                .setScript(script)
                .build();
    }
}
