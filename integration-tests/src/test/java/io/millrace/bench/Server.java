package io.millrace.bench;

import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Await;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A durable server with one database, and a connection kept open so that polling it costs little. */
final class Server implements AutoCloseable {
    static final List<String> SETTINGS = List.of("fsync=on", "shared_buffers=1GB");
    static final Duration PATIENCE = Duration.ofMinutes(30);

    private static final String CPU = Scripts.read(Server.class, "cpu.sql");

    private final PostgresServer server;
    private final TestDatabase database;
    private final Connection superuser;

    Server(String... settings) {
        server = PostgresServer.start(
                Stream.concat(SETTINGS.stream(), Stream.of(settings)).toArray(String[]::new));
        database = server.newDatabase();
        superuser = database.connectAsSuperuser();
        // A poll planned while its table is empty would scan the table as it grows.
        execute("SET enable_seqscan = off; SET jit = off");
    }

    /** As its owner, who has no special rights. */
    TestDatabase database() {
        return database;
    }

    int port() {
        return server.port();
    }

    void execute(String sql) {
        TestDatabase.execute(superuser, sql);
    }

    <T> T value(String query, Sql.Mapper<T> mapper) {
        return Sql.query(superuser, query, mapper).get(0);
    }

    boolean finds(String query) {
        return value("SELECT EXISTS (" + query + ")", row -> row.getBoolean(1));
    }

    boolean hasTable(String name) {
        return Sql.query(superuser, "SELECT to_regclass(?) IS NOT NULL", row -> row.getBoolean(1), name)
                .get(0);
    }

    double cpuSeconds() {
        return value(CPU, row -> row.getDouble(1));
    }

    /** Waits for background work to end, and writes out what it left. */
    void settle() throws InterruptedException {
        Await.until(
                "autovacuum",
                PATIENCE,
                () -> !finds("SELECT FROM pg_stat_activity WHERE backend_type = 'autovacuum worker'"));
        execute("CHECKPOINT");
    }

    @Override
    public void close() {
        Sql.run(superuser::close);
        server.close();
    }
}
