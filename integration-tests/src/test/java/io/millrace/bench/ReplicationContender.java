package io.millrace.bench;

import io.millrace.testing.TestDatabase;
import java.time.Instant;
import java.time.OffsetDateTime;

/** PostgreSQL's logical replication in binary, otherwise as it comes: it commits on the target without waiting for the disk. */
final class ReplicationContender implements Contender {
    static final String NAME = "replication";

    private static final String WORKER = """
            SELECT backend_start FROM pg_stat_subscription JOIN pg_stat_activity USING (pid) WHERE relid IS NULL""";

    private final Orders source = Orders.source(new Server("wal_level=logical"));
    private final Orders target = Orders.empty(new Server("wal_retrieve_retry_interval=200ms"));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Orders source() {
        return source;
    }

    @Override
    public Orders target() {
        return target;
    }

    @Override
    public Instant start() throws InterruptedException {
        Server subscriber = target.server();
        if (!subscriber.finds("SELECT FROM pg_subscription")) {
            subscribe();
        }
        subscriber.execute("ALTER SUBSCRIPTION bench ENABLE");
        await(() -> subscriber.finds(WORKER));
        return subscriber
                .value(WORKER, row -> row.getObject(1, OffsetDateTime.class))
                .toInstant();
    }

    @Override
    public void stop() throws InterruptedException {
        await(() -> target.server().finds("SELECT FROM pg_subscription_rel WHERE srsubstate = 'r'"));
        target.server().execute("ALTER SUBSCRIPTION bench DISABLE");
        await(() -> !target.server().finds(WORKER)
                && !source.server().finds("SELECT FROM pg_replication_slots WHERE active"));
    }

    /** State f commits with the copy. The later states only hand the table to the main worker. */
    @Override
    public boolean isLoaded() {
        return target.server().finds("SELECT FROM pg_subscription_rel WHERE srsubstate IN ('f', 's', 'r')");
    }

    @Override
    public void close() {
        target.server().close();
        source.server().close();
    }

    private void subscribe() {
        TestDatabase publisher = source.server().database().asSuperuser();
        source.server().execute("CREATE PUBLICATION bench FOR TABLE orders");
        target.server().execute("""
                CREATE SUBSCRIPTION bench CONNECTION 'host=127.0.0.1 port=%d dbname=%s user=%s password=%s'
                PUBLICATION bench WITH (binary = true, enabled = false)""".formatted(
                        source.server().port(), publisher.name(), publisher.user(), publisher.password()));
    }
}
