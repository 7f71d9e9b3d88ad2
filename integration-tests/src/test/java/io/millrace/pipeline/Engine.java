package io.millrace.pipeline;

import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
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

    /** A copy of a warehouse that is not in use. */
    TestDatabase backUp(TestDatabase warehouse, Path folder) throws IOException {
        if (this == DUCKDB) {
            return TestDatabase.duckdb(Files.copy(folder.resolve(warehouse.name()), folder.resolve("backup.duckdb")));
        }
        TestDatabase backup = warehouse.sibling(warehouse.name() + "_backup");
        warehouse
                .asSuperuser()
                .sibling("postgres")
                .execute("CREATE DATABASE %s OWNER %s TEMPLATE %s"
                        .formatted(backup.name(), warehouse.user(), warehouse.name()));
        return backup;
    }
}
