package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A first load of several ranges, beside a writer, with both services stopped and started along the way. */
class FirstLoadTest extends PipelineTest {
    private static final int ROWS = 24_000;

    @Test
    void liveChangesAreNeitherLostNorRepeated() throws Exception {
        commit(
                "CREATE TABLE t (id int PRIMARY KEY, n int, pad text); INSERT INTO t SELECT g, 0, repeat(md5(g::text), 32) FROM generate_series(1, %s) g"
                        .formatted(ROWS),
                "CREATE TABLE bag AS SELECT id % 1000 AS id, n, pad FROM t; CREATE INDEX ON bag (id)");
        rig.maxBuffer = 1 << 20;
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Integer> writer = CompletableFuture.supplyAsync(() -> Sql.call(() -> write(writing)));
        for (int start = 0; start < 3; start++) {
            rig.follow();
            Thread.sleep(300);
            rig.close();
        }
        assertThat(rig.differences()).as("while the writer runs").isEmpty();
        writing.set(false);
        assertThat(writer.get()).isPositive();
        rig.sync();
        for (String table : List.of("t", "bag")) {
            String sums = "SELECT count(*), sum(id), sum(CAST(n AS bigint) * id) FROM ";
            assertThat(rig.rows(sums + "src." + table)).isEqualTo(rig.source.rows(sums + table));
        }
        expect("SELECT count(*) FROM millrace.events WHERE kind = 'reload'", "0");
    }

    private int write(AtomicBoolean writing) throws SQLException {
        Random random = new Random(1);
        int transactions = 0;
        try (Connection connection = rig.source.connect()) {
            for (; writing.get(); transactions++) {
                int id = 1 + random.nextInt(ROWS);
                String copy = "ctid = (SELECT min(ctid) FROM bag WHERE id = " + random.nextInt(1000) + ")";
                TestDatabase.execute(
                        connection,
                        "SELECT pg_sleep(0.002); "
                                + switch (random.nextInt(4)) {
                                    case 0 ->
                                        "UPDATE t SET n = n + 1 WHERE id = %s; UPDATE bag SET n = n + 1 WHERE %s"
                                                .formatted(id, copy);
                                    case 1 ->
                                        "DELETE FROM t WHERE id = %s; DELETE FROM bag WHERE %s".formatted(id, copy);
                                    case 2 ->
                                        "UPDATE t SET id = %s WHERE id = %s; UPDATE bag SET n = n WHERE %s"
                                                .formatted(-transactions, id, copy);
                                    default ->
                                        "INSERT INTO t VALUES (%s, 1, '') ON CONFLICT DO NOTHING; INSERT INTO bag VALUES (1, 1, '')"
                                                .formatted(id);
                                });
            }
        }
        return transactions;
    }
}
