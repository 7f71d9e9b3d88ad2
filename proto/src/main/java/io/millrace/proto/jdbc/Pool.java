package io.millrace.proto.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.Credentials;
import io.millrace.proto.UserException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A HikariCP pool whose failures to connect name their fix. Connections do not auto-commit. */
public final class Pool implements AutoCloseable {
    private static final Duration WAIT = Duration.ofSeconds(10);

    private final Login login;
    private final HikariDataSource connections;

    /**
     * Connects once, so that a wrong login is known at once.
     *
     * @param properties for the driver
     * @param setUp run and committed on each new connection
     * @throws UserException if it cannot
     */
    public Pool(Login login, int size, Map<String, String> properties, @Nullable String setUp) {
        this.login = login;
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(login.url());
        config.setCredentialsProvider(
                () -> Credentials.of(login.user(), login.password().get().orElse(null)));
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setAutoCommit(false);
        config.setIsolateInternalQueries(true);
        config.setExceptionOverride(new UnsupportedIsNotBroken());
        config.setConnectionInitSql(setUp);
        config.setConnectionTimeout(WAIT.toMillis());
        properties.forEach(config::addDataSourceProperty);
        try {
            DriverManager.getDriver(login.url());
        } catch (SQLException e) {
            throw new UserException(
                    "Invalid url " + login + " for " + login.setting() + ".",
                    "Write it like jdbc:postgresql://host:5432/database.");
        }
        try {
            connections = new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw explain(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Lends a connection until it is closed. */
    public Connection borrow() {
        try {
            return connections.getConnection();
        } catch (SQLException e) {
            throw explain(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Closes a borrowed connection for good, with whatever state its session held. */
    public void discard(Connection connection) {
        connections.evictConnection(connection);
    }

    @Override
    public void close() {
        connections.close();
    }

    private UserException explain(Throwable failure) {
        if (failure instanceof UserException explained) {
            return explained;
        }
        String state = failure instanceof SQLException sql ? Objects.requireNonNullElse(sql.getSQLState(), "") : "";
        String reason = DatabaseException.firstLine(failure).replace(login.url(), login.toString());
        String problem = "Cannot connect to " + login + ": " + reason;
        String where = " of " + login.setting() + ".";
        if (state.startsWith("28") || state.equals("08004")) {
            return new UserException(problem, "Check the user and password" + where, failure);
        }
        if (state.equals("42501")) {
            return new UserException(problem, "Grant CONNECT on the database to the user" + where, failure);
        }
        if (state.startsWith("08") || state.startsWith("57") || state.startsWith("53")) {
            return UserException.passing(problem, "Check that the server is running, and the url" + where, failure);
        }
        return new UserException(problem, "Check the url" + where, failure);
    }
}
