package io.millrace.collector.admin;

import static java.util.stream.Collectors.toSet;

import io.grpc.stub.StreamObserver;
import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Loading;
import io.millrace.collector.ingest.Progress;
import io.millrace.collector.mirror.Mirrors;
import io.millrace.collector.model.ModelGraph;
import io.millrace.collector.model.Planner;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Metrics;
import io.millrace.proto.endpoint.Replies;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.PauseReply;
import io.millrace.v1.PauseRequest;
import io.millrace.v1.PlanReply;
import io.millrace.v1.PlanRequest;
import io.millrace.v1.QueryPage;
import io.millrace.v1.QueryRequest;
import io.millrace.v1.RebuildReply;
import io.millrace.v1.RebuildRequest;
import io.millrace.v1.ResyncRequest;
import io.millrace.v1.TableVerdict;
import io.millrace.v1.VerifyRequest;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What commands ask of a collector. */
public final class CollectorAdminService extends CollectorAdminGrpc.CollectorAdminImplBase {
    private final Loading loading;
    private final IngestService ingest;
    private final Supplier<ModelGraph> edited;

    /** {@code edited} reads the config as it is now written. */
    public CollectorAdminService(Loading loading, IngestService ingest, Supplier<ModelGraph> edited) {
        this.edited = edited;
        this.loading = loading;
        this.ingest = ingest;
    }

    @Override
    public void status(CollectorStatusRequest request, StreamObserver<CollectorStatus> reply) {
        Replies.one(
                reply,
                () -> report().addAllMetrics(Metrics.of(loading.metrics())).build());
    }

    @Override
    public void verify(VerifyRequest request, StreamObserver<TableVerdict> replies) {
        Replies.many(replies, verdicts -> {
            Verification verification = new Verification(ingest);
            tables().judge(request.getTablesList(), mirror -> verification.ask(mirror, ""), verdicts);
        });
    }

    @Override
    public void resync(ResyncRequest request, StreamObserver<TableVerdict> replies) {
        Replies.many(replies, verdicts -> {
            Verification verification = new Verification(ingest);
            String cause = request.getCause().isEmpty() ? "resync was asked for" : request.getCause();
            tables().judge(
                            request.getTablesList(),
                            mirror -> {
                                TableVerdict begun = verification.ask(mirror, cause);
                                return begun.getProblem().isEmpty()
                                        ? Replies.waiting(() -> Verification.awaitReload(mirror, this::report))
                                        : begun;
                            },
                            verdicts);
        });
    }

    @Override
    public void pause(PauseRequest request, StreamObserver<PauseReply> reply) {
        Replies.one(reply, () -> {
            List<String> known = read(work -> Bookkeeping.exists(work)
                    ? Progress.readAll(work).stream().map(Progress::source).toList()
                    : List.of());
            if (known.isEmpty()) {
                throw new UserException(
                        "Cannot find any source: the warehouse has none yet.", "Run millrace sync first.");
            }
            List<String> sources = request.getSourcesCount() == 0 ? known : request.getSourcesList();
            sources.stream().filter(source -> !known.contains(source)).forEach(source -> {
                throw new UserException(
                        "Cannot find source " + source + " in the warehouse.",
                        Nearest.hint(source, known) + "millrace status lists the sources.");
            });
            return read(work -> Replies.waiting(() -> {
                for (String source : sources) {
                    ingest.pause(work, source, request.getPaused());
                }
                return PauseReply.newBuilder().addAllSources(sources).build();
            }));
        });
    }

    @Override
    public void query(QueryRequest request, StreamObserver<QueryPage> replies) {
        Replies.many(replies, pages -> loading.warehouse().query(request.getSql(), pages));
    }

    @Override
    public void plan(PlanRequest request, StreamObserver<PlanReply> reply) {
        Replies.one(
                reply,
                () -> read(work -> PlanReply.newBuilder()
                        .addAllSteps(Planner.plan(work, edited.get()))
                        .build()));
    }

    @Override
    public void rebuild(RebuildRequest request, StreamObserver<RebuildReply> reply) {
        Replies.one(
                reply,
                () -> read(work -> {
                    ModelGraph graph = edited.get();
                    List<Table> tables =
                            request.getModelsList().stream().map(graph::require).toList();
                    loading.models()
                            .adopt(work, graph, tables.stream().map(Table::name).collect(toSet()));
                    RebuildReply.Builder rebuilt = RebuildReply.newBuilder();
                    tables.forEach(table -> rebuilt.addModelsBuilder()
                            .setName(table.name())
                            .setRows(work.count("SELECT 1 FROM " + work.name(table))));
                    return rebuilt.build();
                }));
    }

    private CollectorStatus.Builder report() {
        return read(work -> StatusReport.of(work, ingest, loading.models()));
    }

    private NamedTables tables() {
        return new NamedTables(read(work -> Bookkeeping.exists(work) ? Mirrors.read(work, null) : List.of()), report());
    }

    private <T> T read(Function<Work, T> reader) {
        try (Session session = loading.warehouse().open()) {
            return reader.apply(new Work(session, loading.warehouse().dialect()));
        }
    }
}
