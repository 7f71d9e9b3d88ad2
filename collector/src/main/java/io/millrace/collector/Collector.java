package io.millrace.collector;

import com.codahale.metrics.MetricRegistry;
import io.grpc.BindableService;
import io.millrace.collector.admin.CollectorAdminService;
import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Loading;
import io.millrace.collector.model.ModelGraph;
import io.millrace.collector.model.Models;
import io.millrace.collector.model.Planner;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.sequence.SequencesService;
import io.millrace.collector.sort.Sorter;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.collector.warehouse.Work;
import io.millrace.collector.warehouse.duckdb.DuckDbWarehouse;
import io.millrace.collector.warehouse.postgresql.PostgresWarehouse;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import io.millrace.v1.PlanStep;
import java.util.function.Supplier;

/** One warehouse's collector. It writes nothing until an agent connects or a key is reserved. */
public final class Collector implements AutoCloseable {
    private static final long MAX_SORT_BYTES = 512 << 20;
    private static final long MAX_LOAD_BYTES = 128 << 20;

    private final Warehouse warehouse;
    private final ModelGraph graph;
    private final IngestService ingest;
    private final CollectorAdminService admin;
    private final SequencesService sequences;

    /**
     * Connects to the warehouse.
     *
     * @param file reads the config, now and again for {@code plan} and {@code rebuild}
     * @throws UserException if it cannot, or if the models contradict each other
     */
    public Collector(Supplier<CollectorConfig> file) {
        this(file, Runtime.getRuntime().maxMemory());
    }

    /** The same, sizing its loads for this much memory. */
    public Collector(Supplier<CollectorConfig> file, long memoryBytes) {
        CollectorConfig config = file.get();
        graph = new ModelGraph(config);
        warehouse = connect(config);
        SequenceMaster master = new SequenceMaster(warehouse);
        Loading loading = new Loading(
                warehouse,
                new Models(graph, master),
                new Sorter.Space(config.scratchFolder(), Math.min(MAX_SORT_BYTES, memoryBytes / 6)),
                Math.min(MAX_LOAD_BYTES, memoryBytes / 24),
                new MetricRegistry());
        ingest = new IngestService(loading, config.schema());
        admin = new CollectorAdminService(loading, ingest, () -> edited(config, file.get()));
        sequences = new SequencesService(master);
    }

    /**
     * Tries each new or edited model against the tables that the warehouse has.
     *
     * @throws UserException that names the first to fail, and its line
     */
    public void checkModels() {
        try (Session session = warehouse.open()) {
            for (PlanStep step : Planner.plan(new Work(session, warehouse.dialect()), graph)) {
                if (step.getAction() == PlanStep.Action.ACTION_INVALID) {
                    throw new UserException(
                            "Invalid model " + step.getName() + ": " + step.getDetails(0),
                            "If it uses a column that is new in the source, let that arrive before making this edit.");
                }
            }
        }
    }

    /** For agents alone. */
    public BindableService ingest() {
        return ingest;
    }

    public BindableService admin() {
        return admin;
    }

    public BindableService sequences() {
        return sequences;
    }

    @Override
    public void close() {
        ingest.close();
        warehouse.close();
    }

    private static ModelGraph edited(CollectorConfig running, CollectorConfig now) {
        if (!running.warehouse().url().equals(now.warehouse().url())
                || !running.schema().equals(now.schema())
                || !running.timezone().equals(now.timezone())) {
            throw new UserException(
                    "Cannot take up the edited warehouse, schema or timezone while the collector runs.",
                    "Restart the collector first.");
        }
        return new ModelGraph(now);
    }

    private static Warehouse connect(CollectorConfig config) {
        Login login = config.warehouse();
        if (login.url().startsWith("jdbc:postgresql:")) {
            return new PostgresWarehouse(login, config.timezone());
        }
        if (login.url().startsWith("jdbc:duckdb:")) {
            return new DuckDbWarehouse(login, config.timezone());
        }
        throw new UserException(
                "Invalid url " + login + " for " + login.setting() + ".",
                "Write it like jdbc:postgresql://host:5432/database or jdbc:duckdb:file.duckdb.");
    }
}
