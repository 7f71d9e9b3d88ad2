package io.millrace.agent.source.sqlite;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** Transactions on whichever file is at a path now. It never creates one. */
final class DatabaseFile implements AutoCloseable {
    private static final Duration READ_WAIT = Duration.ofSeconds(10);

    /** Without WAL, a writer that waits for a reader keeps all new readers out. So it soon gives way, and tries again. */
    private static final Duration WRITE_WAIT = Duration.ofMillis(200);

    private static final int WRITE_ATTEMPTS = 25;

    private final Login login;
    private final Path path;
    private @Nullable Pool pool;
    private @Nullable Object identity;

    DatabaseFile(Login login) {
        this.login = login;
        String name = login.url().replaceFirst("(?i)^jdbc:sqlite:", "").replaceFirst("(?s)\\?.*", "");
        this.path = Path.of(
                name.startsWith("file:") ? URI.create(name.replace(" ", "%20")).getPath() : name);
    }

    Path path() {
        return path;
    }

    /** A connection whose snapshot starts at its first read and lasts until it is closed. */
    synchronized Connection borrow() {
        Object current = identify();
        if (pool == null || !current.equals(identity)) {
            close();
            Map<String, String> properties = Map.of(
                    "open_mode", Integer.toString(SQLiteOpenMode.READWRITE.flag | SQLiteOpenMode.OPEN_URI.flag),
                    "busy_timeout", Long.toString(READ_WAIT.toMillis()));
            pool = new Pool(login, 4, properties, null);
            identity = current;
        }
        return pool.borrow();
    }

    <T> T read(Function<Connection, T> work) {
        return explained(() -> Sql.call(() -> {
            try (Connection connection = borrow()) {
                return work.apply(connection);
            }
        }));
    }

    /** Runs {@code work} holding the write lock, and waits some seconds for that. */
    <T> T write(Function<Connection, T> work) {
        for (int attempt = 1; attempt < WRITE_ATTEMPTS; attempt++) {
            Optional<T> result = writeUnlessBusy(work);
            if (result.isPresent()) {
                return result.get();
            }
            LockSupport.parkNanos(WRITE_WAIT.toNanos());
        }
        return read(connection -> immediately(connection, work));
    }

    <T> Optional<T> writeUnlessBusy(Function<Connection, T> work) {
        return read(connection -> {
            try {
                return Optional.of(immediately(connection, work));
            } catch (DatabaseException e) {
                if (code(e) == SQLiteErrorCode.SQLITE_BUSY) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    /** Turns the failures that a user can mend into their fixes. */
    <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (DatabaseException | UserException e) {
            throw switch (code(e)) {
                case SQLITE_BUSY ->
                    UserException.passing(
                            "Cannot use " + path + ": another connection keeps it locked.",
                            "Let that transaction end. With PRAGMA journal_mode = WAL, readers and the writer do not"
                                    + " wait for each other.",
                            e);
                case SQLITE_READONLY, SQLITE_CANTOPEN ->
                    new UserException(
                            "Cannot write to " + path + ".",
                            "Run the agent as a user who may write to the file and its folder.",
                            e);
                case SQLITE_NOTADB ->
                    new UserException(
                            "Cannot read " + path + ": it is not a SQLite database, or is encrypted.", checkUrl(), e);
                default -> e;
            };
        }
    }

    /** Closes all connections, and with them what they cached. The next use opens new ones. */
    @Override
    public synchronized void close() {
        if (pool != null) {
            pool.close();
            pool = null;
        }
    }

    private static <T> T immediately(Connection connection, Function<Connection, T> work) {
        Sql.update(connection, "PRAGMA busy_timeout = " + WRITE_WAIT.toMillis());
        // The driver keeps a deferred transaction open, and expects to find one when the connection is handed back.
        Sql.update(connection, "ROLLBACK");
        try {
            Sql.update(connection, "BEGIN IMMEDIATE");
            T result = work.apply(connection);
            Sql.update(connection, "COMMIT");
            return result;
        } finally {
            // Unlike BEGIN, this works whether or not a transaction is still open.
            Sql.update(connection, "SAVEPOINT reopened");
            Sql.run(connection::rollback);
            Sql.update(connection, "PRAGMA busy_timeout = " + READ_WAIT.toMillis());
        }
    }

    private static SQLiteErrorCode code(RuntimeException failure) {
        return failure.getCause() instanceof SQLException cause
                ? SQLiteErrorCode.getErrorCode(cause.getErrorCode() & 0xFF)
                : SQLiteErrorCode.UNKNOWN_ERROR;
    }

    /** Never opens the file: closing it again would drop the locks that SQLite holds for this process. */
    private Object identify() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return Objects.requireNonNullElse(attributes.fileKey(), attributes.creationTime());
        } catch (IOException e) {
            throw new UserException("Cannot find the SQLite database " + path + ".", checkUrl(), e);
        }
    }

    private String checkUrl() {
        return "Check the url of " + login.setting() + ".";
    }
}
