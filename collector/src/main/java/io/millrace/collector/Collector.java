package io.millrace.collector;

import com.codahale.metrics.MetricRegistry;
import io.grpc.BindableService;
import io.millrace.collector.admin.CollectorAdminService;
import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Loading;
import io.millrace.collector.model.ModelGraph;
import io.millrace.collector.model.Models;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.sequence.SequencesService;
import io.millrace.collector.sort.Sorter;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.collector.warehouse.duckdb.DuckDbWarehouse;
import io.millrace.collector.warehouse.postgresql.PostgresWarehouse;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;

/** One warehouse's collector. It writes nothing until an agent connects or a key is reserved. */
public final class Collector implements AutoCloseable {
    private static final long MAX_SORT_BYTES = 512 << 20;
    private static final long MAX_LOAD_BYTES = 128 << 20;

    private final Warehouse warehouse;
    private final IngestService ingest;
    private final CollectorAdminService admin;
    private final SequencesService sequences;

    /**
     * Connects to the warehouse.
     *
     * @throws UserException if it cannot, or if the models contradict each other
     */
    public Collector(CollectorConfig config) {
        this(config, Runtime.getRuntime().maxMemory());
    }

    /** The same, sizing its loads for this much memory. */
    public Collector(CollectorConfig config, long memoryBytes) {
        ModelGraph graph = new ModelGraph(config);
        warehouse = connect(config);
        SequenceMaster master = new SequenceMaster(warehouse);
        Loading loading = new Loading(
                warehouse,
                new Models(graph, master),
                new Sorter.Space(config.scratchFolder(), Math.min(MAX_SORT_BYTES, memoryBytes / 6)),
                Math.min(MAX_LOAD_BYTES, memoryBytes / 24),
                new MetricRegistry());
        ingest = new IngestService(loading, config.schema());
        admin = new CollectorAdminService(loading, ingest);
        sequences = new SequencesService(master);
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
