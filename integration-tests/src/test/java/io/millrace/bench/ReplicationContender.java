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

    ReplicationContender(Settings settings) throws InterruptedException {
        if (!settings.cold) {
            warmUp();
        }
    }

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
            subscribe("orders");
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

    private void warmUp() throws InterruptedException {
        Orders copy = new Orders(target.server(), WarmUp.SCHEMA + ".orders");
        WarmUp.create(source.server());
        WarmUp.create(target.server());
        WarmUp.fill(source.server());
        subscribe(copy.table());
        start();
        stop();
        WarmUp.trade(source.server());
        start();
        await(() -> WarmUp.hasTraded(copy));
        target.server().execute("DROP SUBSCRIPTION bench");
        source.server().execute("DROP PUBLICATION bench");
        WarmUp.end(copy);
    }

    private void subscribe(String table) {
        TestDatabase publisher = source.server().database().asSuperuser();
        source.server().execute("CREATE PUBLICATION bench FOR TABLE " + table);
        target.server().execute("""
                CREATE SUBSCRIPTION bench CONNECTION 'host=127.0.0.1 port=%d dbname=%s user=%s password=%s'
                PUBLICATION bench WITH (binary = true, enabled = false)""".formatted(
                        source.server().port(), publisher.name(), publisher.user(), publisher.password()));
    }
}
