package io.millrace.pipeline;

import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.util.UUID;

/** The warehouses that every pipeline test runs on. */
enum Engine {
    POSTGRESQL,
    DUCKDB;

    TestDatabase newWarehouse(Path folder) {
        return this == POSTGRESQL
                ? PostgresServer.shared().newDatabase()
                : TestDatabase.duckdb(folder.resolve("warehouse-" + UUID.randomUUID() + ".duckdb"));
    }
}
