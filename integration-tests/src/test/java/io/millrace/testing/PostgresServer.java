package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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

    private final String password = UUID.randomUUID().toString();
    private final AtomicInteger names = new AtomicInteger();
    private final PostgresHost host;

    private PostgresServer(List<String> settings) throws IOException {
        Optional<Path> chosen = PostgresBinaries.chosen();
        host = chosen.isEmpty() && ContainerPostgres.isAvailable()
                ? new ContainerPostgres(password, settings)
                : new LocalPostgres(chosen.orElseGet(PostgresBinaries::find), password, settings);
    }

    /** The server that all tests of this JVM share. It does not sync its writes. Do not close it. */
    public static PostgresServer shared() {
        return Shared.SERVER;
    }

    /** Starts a server of the caller's own, with settings such as {@code "shared_buffers=1GB"}. */
    public static PostgresServer start(String... settings) {
        try {
            return new PostgresServer(List.of(settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    TestDatabase asSuperuser(String database) {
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
