package io.millrace.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Await;
import io.millrace.testing.Deployment;
import io.millrace.testing.Run;
import io.millrace.testing.Scripts;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Customers and their sales, carried by running services into mirrors, and then into a star too. */
final class Shop implements AutoCloseable {
    static final int CHANGES_IN_A_TRADE = 10;

    private static final String CHECKSUM = Scripts.read(Shop.class, "star-checksum.sql");

    private final Server source = new Server();
    private final Server warehouse = new Server("max_wal_size=8GB");
    private final Path folder = Files.createTempDirectory("millrace-bench");
    private final Deployment deployment;
    private final Settings settings;
    private final long members;
    private final long facts;
    private final Run agent;
    private Run collector;

    /** Returns when the mirrors are loaded. */
    Shop(Settings settings, long facts) throws Exception {
        this.settings = settings;
        this.facts = facts;
        members = facts / 10;
        source.database().execute(Scripts.read(Shop.class, "shop.sql"));
        source.database().execute("CALL fill(%s, %s)".formatted(members, facts));
        deployment = new Deployment(
                folder,
                Path.of("target", "bench", Instant.now().toString()).toAbsolutePath(),
                source.database(),
                warehouse.database(),
                "");
        collector = deployment.start(settings.collectorJava, "collector").says(" listening ");
        agent = deployment.start(settings.agentJava, "agent");
        awaitCurrent(2);
    }

    /** Restarts the collector with the models, and returns the seconds until they are built. */
    double addStar() throws Exception {
        collector.stop().exits(0);
        Files.writeString(
                folder.resolve("collector.yaml"), Scripts.read(Shop.class, "star.yaml"), StandardOpenOption.APPEND);
        collector = deployment.start(settings.collectorJava, "collector").says(" listening ");
        long began = System.nanoTime();
        awaitCurrent(4);
        return (System.nanoTime() - began) / 1e9;
    }

    void settle() throws InterruptedException {
        warehouse.execute("VACUUM (ANALYZE)");
        source.settle();
        warehouse.settle();
    }

    /** The seconds that a backlog takes, from when the agent continues. */
    double drain(long trades) throws Exception {
        agent.signal("STOP");
        long newest = trade(trades, false);
        source.settle();
        warehouse.settle();
        long began = System.nanoTime();
        agent.signal("CONT");
        awaitSale(newest);
        return (System.nanoTime() - began) / 1e9;
    }

    /** The seconds that the collector takes over one load, as it records them. */
    double load(long trades) throws Exception {
        awaitSale(trade(trades, true));
        return warehouse.value(
                "SELECT extract(epoch FROM ended_at - started_at) FROM millrace.loads ORDER BY load_id DESC LIMIT 1",
                row -> row.getDouble(1));
    }

    /** The seconds that the usual way takes over as many changes. It is then undone. */
    double loadTheUsualWay() throws SQLException {
        try (Connection connection = warehouse.database().connect()) {
            connection.setAutoCommit(false);
            TestDatabase.execute(
                    connection,
                    "SET work_mem = '1GB'; SET random_page_cost = 1.1; "
                            + Scripts.read(Shop.class, "usual-changes.sql"));
            long began = System.nanoTime();
            TestDatabase.execute(connection, Scripts.read(Shop.class, "usual-load.sql"));
            double seconds = (System.nanoTime() - began) / 1e9;
            connection.rollback();
            return seconds;
        }
    }

    void check() throws Miss {
        List<String> expected = source.database().rows(CHECKSUM.formatted("customer", "sale"));
        List<String> found = warehouse
                .database()
                .rows(CHECKSUM.formatted("dw.dim_customer WHERE is_current AND customer_key <> 0", """
                (SELECT f.* FROM dw.fact_sale f JOIN dw.dim_customer d USING (customer_key)
                 WHERE d.id = f.customer_id AND d.valid_from <= f._at AND f._at < d.valid_to) facts"""));
        if (!found.equals(expected)) {
            throw new Miss("The star has %s, and the source has %s.".formatted(found, expected));
        }
    }

    @Override
    public void close() throws IOException {
        deployment.close();
        source.close();
        warehouse.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** Returns the id of the last sale. */
    private long trade(long trades, boolean together) throws SQLException {
        try (Connection connection = source.database().connect()) {
            Sql.update(connection, "SET synchronous_commit = off");
            Sql.update(connection, "CALL trade(%s, %s, %s, %s)".formatted(members, facts, trades, together));
        }
        return source.value("SELECT max(id) FROM sale", row -> row.getLong(1));
    }

    private void awaitSale(long id) throws InterruptedException {
        await("SELECT FROM shop.sale WHERE id = " + id);
    }

    private void awaitCurrent(int tables) throws InterruptedException {
        Await.until("the warehouse", Server.PATIENCE, () -> warehouse.hasTable("millrace.freshness"));
        await("SELECT FROM millrace.freshness WHERE state = 'current' HAVING count(*) = " + tables);
    }

    private void await(String query) throws InterruptedException {
        Await.until(query, Server.PATIENCE, () -> {
            agent.requireRunning();
            collector.requireRunning();
            return warehouse.finds(query);
        });
    }
}
