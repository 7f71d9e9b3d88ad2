package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.testing.Await;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source is known by its mark and not its host, so a failover reloads only if it lost something. */
class FailoverTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @ParameterizedTest(name = "with loss: {0}")
    @ValueSource(booleans = {false, true})
    void theWarehouseFollowsThePromotedStandby(boolean withLoss, @TempDir Path folder) throws Exception {
        assumeTrue(PostgresServer.canStartLocal(), "it copies a server, which takes PostgreSQL's own binaries");
        try (PostgresServer primary = PostgresServer.startLocal("fsync=off");
                PostgresServer standby = primary.standby()) {
            TestDatabase first = primary.newDatabase();
            TestDatabase spare = standby.asSuperuser("postgres");
            first.execute("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a')");
            try (Rig rig = new Rig(folder, first.orOn(standby), Engine.POSTGRESQL.newWarehouse(folder))) {
                rig.history("src.t");
                rig.catchUp();
                first.asSuperuser().execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
                first.asSuperuser().rows("SELECT pg_reload_conf()");
                Await.until(
                        "the standby",
                        PATIENCE,
                        () -> first.asSuperuser()
                                .rows("SELECT sync_state FROM pg_stat_replication")
                                .contains("sync"));
                first.execute("UPDATE t SET v = 'b'");
                rig.catchUp();
                if (withLoss) {
                    first.asSuperuser().execute("ALTER SYSTEM RESET synchronous_standby_names");
                    first.asSuperuser().rows("SELECT pg_reload_conf()");
                    standby.kill();
                    first.execute("INSERT INTO t VALUES (2, 'lost')");
                    rig.catchUp();
                }
                primary.kill();
                if (withLoss) {
                    standby.startAgain();
                }
                spare.rows("SELECT pg_promote()");
                rig.source.execute("UPDATE t SET v = 'c' WHERE id = 1");

                assertThat(rig.differences()).isEmpty();
                assertThat(rig.rows("SELECT v FROM src.t__history WHERE id = 1 ORDER BY valid_from"))
                        .containsExactly("a", "b", "c");
                assertThat(rig.rows("SELECT is_current FROM src.t__history WHERE id = 2"))
                        .isEqualTo(withLoss ? List.of("f") : List.of());
                assertThat(rig.rows("SELECT detail FROM millrace.events WHERE kind = 'reload'"))
                        .hasSize(withLoss ? 1 : 0)
                        .allMatch(cause -> cause.contains("failed over"));
            }
        }
    }
}
