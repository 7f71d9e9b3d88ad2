package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.testing.PostgresServer;
import io.millrace.testing.SmallDisk;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A full disk on either side loses nothing, and all goes on without a restart once there is room. */
class FullDiskTest extends PipelineTest {
    private static final String GROW = "INSERT INTO t SELECT n, md5(n::text) FROM generate_series(%s, %1$s + 29999) n";

    @BeforeEach
    void makeATable() {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a')");
        rig.history("src.t");
    }

    @Test
    void theAgentsDisk() throws IOException {
        assumeTrue(engine == Engine.POSTGRESQL, "the warehouse has no part in it");
        try (SmallDisk disk = new SmallDisk(rig.agentFolder(), 64)) {
            outlast(disk);
        }
    }

    @Test
    void theWarehousesDisk(@TempDir Path open) throws IOException {
        assumeTrue(PostgresServer.canStartLocal(), "it needs a server that can see this machine's files");
        try (SmallDisk disk = new SmallDisk(open, 96);
                PostgresServer server = engine == Engine.POSTGRESQL ? PostgresServer.startLocal("fsync=off") : null) {
            rig.warehouse = server == null
                    ? engine.newWarehouse(disk.folder())
                    : server.newDatabaseIn(disk.folder().resolve("space"));
            outlast(disk);
        }
    }

    /** There is room for the log but not for a checkpoint, after which DuckDB refuses all use of the open file. */
    @Test
    void duckDbsDiskDuringACheckpoint() throws IOException {
        assumeTrue(engine == Engine.DUCKDB, "only DuckDB gives up its file");
        try (SmallDisk disk = new SmallDisk(folder.resolve("disk"), 96)) {
            rig.warehouse = TestDatabase.duckdb(disk.folder().resolve("warehouse.duckdb;checkpoint_threshold=1KB"));
            rig.catchUp();
            Path little = Files.write(disk.folder().resolve("little"), new byte[100_000]);
            disk.fill();
            Files.delete(little);
            AtomicInteger next = new AtomicInteger(10);
            await("the problem to be named", () -> {
                commit("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(%s, %1$s + 99) n"
                        .formatted(next.getAndAdd(100)));
                return rig.agentStatus().getProblem().contains("Make room");
            });

            disk.makeRoom();
            expectVerified();
            rig.close();
        }
    }

    @Test
    void theBufferLeavesRoomOnItsDiskWhileTheCollectorIsAway() throws IOException {
        assumeTrue(engine == Engine.POSTGRESQL, "the warehouse has no part in it");
        try (SmallDisk disk = new SmallDisk(rig.agentFolder(), 24)) {
            rig.catchUp();
            rig.pause(true);
            commit(
                    "INSERT INTO t SELECT n, (SELECT string_agg(md5(n || '.' || i), '') FROM generate_series(1, 200) i) FROM generate_series(2, 4500) n");
            await("capture to wait", () -> rig.agentStatus().getProblem().contains("disk is nearly full"));
            assertThat(disk.folder().toFile().getUsableSpace()).isPositive();
            rig.pause(false);
            expectVerified();
            rig.close();
        }
    }

    @Test
    void aCrowdedDiskStillCarriesALoadInWholeBatches() throws IOException {
        assumeTrue(engine == Engine.POSTGRESQL, "the warehouse has no part in it");
        try (SmallDisk disk = new SmallDisk(rig.agentFolder(), 400)) {
            rig.catchUp();
            Path little = Files.write(disk.folder().resolve("little"), new byte[15 << 20]);
            disk.fill();
            Files.delete(little);
            commit(
                    "CREATE TABLE fresh AS SELECT n AS id FROM generate_series(1, 20000) n; ALTER TABLE fresh ADD PRIMARY KEY (id)");
            expectVerified();
            expect("SELECT durable_batch < 50 FROM millrace.positions", "t");
            rig.close();
        }
    }

    private void outlast(SmallDisk disk) throws IOException {
        try {
            rig.catchUp();
            disk.fill();
            commit("UPDATE t SET v = 'b' WHERE id = 1", GROW.formatted(10), "UPDATE t SET v = 'c' WHERE id = 1");
            await(
                    "the problem to be named",
                    () -> rig.agentStatus().getProblem().contains("Make room"));
            disk.makeRoom();
            expectVerified();
            expect("SELECT v FROM src.t__history WHERE id = 1 ORDER BY valid_from", "a", "b", "c");
            expect("SELECT detail FROM millrace.events WHERE kind = 'reload'");
        } finally {
            rig.close();
        }
    }
}
