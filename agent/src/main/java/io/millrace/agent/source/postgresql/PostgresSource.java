package io.millrace.agent.source.postgresql;

import static java.util.Objects.requireNonNull;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Captures a PostgreSQL database by triggers, with no superuser. */
public final class PostgresSource implements Source {
    /** Capture, the log's vacuum, installing, and two for commands. */
    private static final int CONNECTIONS = 5;

    /** A server that says nothing for so long has vanished, as an old primary may in a failover. */
    private static final String SILENCE_SECONDS = "300";

    private final SqlText sql;
    private final Pool pool;
    private final LogVacuum vacuum;
    private @Nullable CaptureSession session;

    /**
     * Connects once.
     *
     * @throws UserException if it cannot
     */
    public PostgresSource(String agentName, Login login, long maxBacklog) {
        sql = new SqlText(agentName, maxBacklog);
        try {
            pool = new Pool(
                    login,
                    CONNECTIONS,
                    Map.of("ApplicationName", sql.schema(), "tcpKeepAlive", "true", "socketTimeout", SILENCE_SECONDS),
                    sql.query("session"));
        } catch (UserException e) {
            throw Server.explain(e, login);
        }
        vacuum = new LogVacuum(pool, sql.log());
    }

    @Override
    public List<TableName> tables() {
        return ask(Installer::tables);
    }

    @Override
    public String installScript(List<TableName> tables) {
        return ask(installer -> installer.installScript(tables));
    }

    @Override
    public void install(List<TableName> tables) {
        // Capture asks this after every failure, and must not queue behind an install that waits for a lock.
        if (tables.isEmpty() && ask(Installer::isSetUp)) {
            return;
        }
        synchronized (this) {
            ask(installer -> {
                installer.install(tables);
                return tables;
            });
        }
    }

    @Override
    public String uninstallScript(List<TableName> tables) {
        return ask(installer -> installer.uninstallScript(tables));
    }

    @Override
    public synchronized void uninstall(List<TableName> tables) {
        ask(installer -> {
            installer.uninstall(tables);
            return tables;
        });
    }

    @Override
    public List<TableName> installed() {
        return ask(Installer::installed);
    }

    @Override
    public boolean resume(byte[] mark) {
        return reconnect().resume(mark);
    }

    @Override
    public byte[] restart() {
        CaptureSession fresh = reconnect();
        install(List.of());
        return fresh.restart();
    }

    @Override
    public boolean hasChanges() {
        return log().hasChanges();
    }

    @Override
    public Step open(List<TableName> captured, Set<TableName> toRead) {
        ChangeLog log = log();
        try {
            return requireNonNull(session).open(log, captured, toRead);
        } catch (RuntimeException e) {
            // Its locks and snapshot must not wait for the next resume.
            disconnect();
            throw e;
        }
    }

    @Override
    public void purge(boolean leaving) {
        Optional.ofNullable(session).flatMap(CaptureSession::log).ifPresent(log -> log.purge(leaving));
    }

    @Override
    public void close() {
        disconnect();
        pool.close();
    }

    private ChangeLog log() {
        return Optional.ofNullable(session)
                .flatMap(CaptureSession::log)
                .orElseThrow(() -> new IllegalStateException("Cannot capture before a resume or a restart"));
    }

    /** After a failure the old session's state is unknown, and only its end shows that its commit is over. */
    private CaptureSession reconnect() {
        disconnect();
        session = new CaptureSession(pool, sql, vacuum);
        return session;
    }

    private void disconnect() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    private <T> T ask(Function<Installer, T> question) {
        return Sql.call(() -> {
            try (Connection connection = pool.borrow()) {
                return question.apply(new Installer(connection, sql));
            }
        });
    }
}
