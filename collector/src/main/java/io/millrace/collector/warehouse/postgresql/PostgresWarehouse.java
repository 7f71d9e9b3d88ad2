package io.millrace.collector.warehouse.postgresql;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.QueryPages;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.v1.QueryPage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Consumer;

/** A PostgreSQL database that takes loads. */
public final class PostgresWarehouse implements Warehouse {
    private static final int OLDEST_VERSION = 14;

    /** Each of 64 loaders keeps one, and may need a second. They are opened only when needed. */
    private static final int CONNECTIONS = 144;

    private static final Map<String, String> DRIVER = Map.of("ApplicationName", "millrace", "tcpKeepAlive", "true");

    /**
     * Memory is taken only as it is used. A load's statistics need only tell large from small, and the index pages that it
     * visits are mostly cached. Scanning a row costs about a tenth of looking one up, far more than the planner assumes. A {@code synchronous_commit} stricter than {@code on} is kept.
     */
    private static final String SETTINGS = """
            SET temp_buffers = '128MB';
            SET work_mem = '64MB';
            SET maintenance_work_mem = '256MB';
            SET jit = off;
            SET random_page_cost = 1.1;
            SET cpu_tuple_cost = 0.2;
            SET default_statistics_target = 10;
            SET default_transaction_isolation = 'read committed';
            SET client_min_messages = warning;
            SET standard_conforming_strings = on;
            SET DateStyle = 'ISO, YMD';
            SET IntervalStyle = postgres;
            SET extra_float_digits = 3;
            SET bytea_output = hex;
            SET xmloption = content;
            SELECT set_config('synchronous_commit', 'on', false)
            WHERE current_setting('synchronous_commit') IN ('off', 'local');
            """;

    private final Pool pool;
    private final PostgresDialect dialect;
    private final String zone;

    /** @throws UserException if it cannot connect, or the database cannot hold what sources send */
    public PostgresWarehouse(Login login, ZoneId timezone) {
        zone = zone(timezone);
        pool = new Pool(login, CONNECTIONS, DRIVER, SETTINGS + "SET TIME ZONE " + zone);
        try {
            dialect = new PostgresDialect(Sql.call(() -> checkedVersion(login)));
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Session open() {
        Connection connection = pool.borrow();
        return new PostgresSession(pool, connection, dialect, new ReusedTables(connection, dialect), zone);
    }

    @Override
    public void query(String sql, Consumer<QueryPage> pages) {
        QueryPages.serve(pool, new CursorQuery(sql), pages);
    }

    @Override
    public void close() {
        pool.close();
    }

    /** PostgreSQL reads the sign in a name like {@code UTC+2} the other way round, so an offset goes as an interval. */
    private static String zone(ZoneId timezone) {
        if (timezone.normalized() instanceof ZoneOffset offset) {
            return offset.getTotalSeconds() == 0 ? "'UTC'" : "INTERVAL '" + offset.getId() + "' HOUR TO MINUTE";
        }
        return "'" + timezone.getId() + "'";
    }

    private int checkedVersion(Login login) throws SQLException {
        try (Connection connection = pool.borrow()) {
            String problem = "Cannot use " + login + " as a warehouse: ";
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                throw new UserException(
                        problem + "it runs PostgreSQL " + version + ".",
                        "Use PostgreSQL " + OLDEST_VERSION + " or later for " + login.setting() + ".");
            }
            String encoding = Sql.query(connection, "SHOW server_encoding", row -> row.getString(1))
                    .get(0);
            if (!encoding.equals("UTF8")) {
                throw new UserException(
                        problem + "its encoding is " + encoding + ", and sources send UTF8.",
                        "Make one with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0, and put it in the url of "
                                + login.setting() + ".");
            }
            String mayStage = "SELECT has_database_privilege(current_database(), 'TEMPORARY')";
            if (!Sql.query(connection, mayStage, row -> row.getBoolean(1)).get(0)) {
                throw new UserException(
                        problem + "the user may not create temporary tables.",
                        "Grant TEMPORARY on the database to the user of " + login.setting() + ".");
            }
            return version;
        }
    }
}
