package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real PostgreSQL server on loopback, which asks for passwords and ends with the JVM. It comes from the folder named by
 * {@code MILLRACE_POSTGRES_BIN}, else from Docker, else from the binaries on this machine.
 */
public final class PostgresServer implements AutoCloseable {
    private static final class Shared {
        static final PostgresServer SERVER =
                start("fsync=off", "full_page_writes=off", "max_connections=200", "wal_level=logical");
    }

    private final String password;
    private final AtomicInteger names = new AtomicInteger();
    private final PostgresHost host;

    private PostgresServer(String password, PostgresHost host) {
        this.password = password;
        this.host = host;
    }

    /** The server that all tests of this JVM share. It does not sync its writes. Do not close it. */
    public static PostgresServer shared() {
        return Shared.SERVER;
    }

    /** Starts a server of the caller's own, with settings such as {@code "shared_buffers=1GB"}. */
    public static PostgresServer start(String... settings) {
        if (PostgresBinaries.chosen().isEmpty() && ContainerPostgres.isAvailable()) {
            String password = UUID.randomUUID().toString();
            return new PostgresServer(password, new ContainerPostgres(password, List.of(settings)));
        }
        return startLocal(settings);
    }

    public static boolean canStartLocal() {
        return PostgresBinaries.chosen().or(PostgresBinaries::installed).isPresent();
    }

    /** The same, never in Docker, so that it can be killed, frozen and copied. */
    public static PostgresServer startLocal(String... settings) {
        String password = UUID.randomUUID().toString();
        try {
            return new PostgresServer(
                    password,
                    new LocalPostgres(
                            PostgresBinaries.chosen().orElseGet(PostgresBinaries::find), password, List.of(settings)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a streaming standby of a local server. */
    public PostgresServer standby() throws IOException {
        return new PostgresServer(password, ((LocalPostgres) host).standby(password));
    }

    /** Sends a signal to every process of a local server. */
    public List<ProcessHandle> signal(String name) {
        try {
            return ((LocalPostgres) host).signal(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL to a local server, and waits for it to be gone. */
    public void kill() throws InterruptedException {
        List<ProcessHandle> killed = signal("KILL");
        Await.until(
                "the server to end",
                Duration.ofMinutes(1),
                () -> killed.stream().noneMatch(ProcessHandle::isAlive));
    }

    /** Restarts a local server with one of the C library's locales, in UTF-8. */
    public void addLocale(String name) throws IOException, InterruptedException {
        ((LocalPostgres) host).compileLocale(name);
        kill();
        startAgain();
    }

    public void startAgain() throws IOException {
        ((LocalPostgres) host).startAgain();
    }

    public int port() {
        return host.port();
    }

    /** An empty database, owned by a new role that has no special rights. */
    public TestDatabase newDatabase() {
        TestDatabase owner = newRole("database_" + names.incrementAndGet());
        asSuperuser("postgres").execute("CREATE DATABASE " + owner.name() + " OWNER " + owner.user());
        return owner;
    }

    /** The same on a local server, with its files in a new folder. */
    public TestDatabase newDatabaseIn(Path space) throws IOException {
        ((LocalPostgres) host).give(Files.createDirectory(space));
        TestDatabase owner = newRole("database_" + names.incrementAndGet());
        asSuperuser("postgres").execute("CREATE TABLESPACE " + owner.name() + " LOCATION '" + space + "'");
        asSuperuser("postgres")
                .execute("CREATE DATABASE %1$s OWNER %2$s TABLESPACE %1$s".formatted(owner.name(), owner.user()));
        return owner;
    }

    @Override
    public void close() {
        host.close();
    }

    TestDatabase newRole(String database) {
        String role = "role_" + names.incrementAndGet();
        String secret = UUID.randomUUID().toString();
        asSuperuser("postgres").execute("CREATE ROLE " + role + " LOGIN PASSWORD '" + secret + "'");
        return database(database, role, secret);
    }

    public TestDatabase asSuperuser(String database) {
        return database(database, PostgresHost.SUPERUSER, password);
    }

    PostgresHost host() {
        return host;
    }

    private TestDatabase database(String name, String user, String secret) {
        String url = "jdbc:postgresql://" + PostgresHost.ADDRESS + ":" + port() + "/" + name;
        return new TestDatabase(url, name, user, secret, this);
    }
}
