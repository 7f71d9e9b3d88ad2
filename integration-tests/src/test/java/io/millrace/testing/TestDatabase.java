package io.millrace.testing;

import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A database as one user sees it: one on a {@link PostgresServer}, or a SQLite or DuckDB file. It holds nothing open. */
public final class TestDatabase {
    private final String url;
    private final String name;
    private final @Nullable String user;
    private final @Nullable String password;
    private final @Nullable PostgresServer server;

    TestDatabase(
            String url,
            String name,
            @Nullable String user,
            @Nullable String password,
            @Nullable PostgresServer server) {
        this.url = url;
        this.name = name;
        this.user = user;
        this.password = password;
        this.server = server;
    }

    /** The file is created by the first connection. */
    public static TestDatabase sqlite(Path file) {
        return inFile("jdbc:sqlite:", file);
    }

    /** The file is created by the first connection. */
    public static TestDatabase duckdb(Path file) {
        return inFile("jdbc:duckdb:", file);
    }

    /** The JDBC URL, without user or password. */
    public String url() {
        return url;
    }

    public String name() {
        return name;
    }

    public @Nullable String user() {
        return user;
    }

    public @Nullable String password() {
        return password;
    }

    public Login login() {
        return new Login(url, user, () -> Optional.ofNullable(password), "the test's database");
    }

    /** A new connection, which auto-commits. */
    public Connection connect() {
        return Sql.call(() -> DriverManager.getConnection(url, user, password));
    }

    public Connection connectAsSuperuser() {
        return asSuperuser().connect();
    }

    /** The same database, seen by a user who may do anything. */
    public TestDatabase asSuperuser() {
        return server == null ? this : server.asSuperuser(name);
    }

    /** The same PostgreSQL database, seen by a new role that has been granted nothing. */
    public TestDatabase asNewRole() {
        return server().newRole(name);
    }

    /** Another database on the same PostgreSQL server, seen by the same user. */
    public TestDatabase sibling(String database) {
        return new TestDatabase(
                url.substring(0, url.lastIndexOf('/') + 1) + database, database, user, password, server);
    }

    /** The same database, on whichever of its server and that server's standby is the primary. */
    public TestDatabase orOn(PostgresServer standby) {
        String both = url.replace("/" + name, "," + PostgresHost.ADDRESS + ":" + standby.port() + "/" + name);
        return new TestDatabase(both + "?targetServerType=primary&hostRecheckSeconds=0", name, user, password, server);
    }

    /** Runs one statement or several, on a connection of their own. */
    public void execute(String sql) {
        Sql.run(() -> {
            try (Connection connection = connect()) {
                execute(connection, sql);
            }
        });
    }

    /** Runs one statement or several. */
    public static void execute(Connection connection, String sql) {
        Sql.run(() -> {
            try (Statement statement = connection.createStatement()) {
                if (connection.getMetaData().getURL().startsWith("jdbc:sqlite:")) {
                    // This driver's execute() stops after the first statement.
                    statement.executeUpdate(sql);
                } else {
                    statement.execute(sql);
                }
            }
        });
    }

    /** A query's rows, with {@code |} between columns and {@code NULL} for NULL. */
    public List<String> rows(String sql) {
        return Sql.call(() -> {
            try (Connection connection = connect()) {
                return rows(connection, sql);
            }
        });
    }

    public static List<String> rows(Connection connection, String sql) {
        return Sql.query(connection, sql, row -> {
            StringJoiner text = new StringJoiner("|");
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                text.add(Objects.requireNonNullElse(row.getString(column), "NULL"));
            }
            return text.toString();
        });
    }

    /**
     * A PostgreSQL client such as {@code psql}, {@code pgbench} or {@code pg_dump}, aimed at this database and ready to
     * start. It may run in a container, so give it files on standard input.
     */
    public ProcessBuilder tool(String tool, String... arguments) {
        Map<String, String> environment = Map.of("PGDATABASE", name, "PGUSER", user, "PGPASSWORD", password);
        return server().host().tool(tool, List.of(arguments), environment);
    }

    /** Runs a {@link #tool} to its end, and returns its output. Throws if it fails. */
    public String run(String tool, String... arguments) {
        return Programs.run(tool(tool, arguments));
    }

    /** Runs a script through {@code psql}, and stops at its first error. */
    public String psql(Path script) {
        return Programs.run(
                tool("psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1").redirectInput(script.toFile()));
    }

    private PostgresServer server() {
        return Objects.requireNonNull(server, "Only a PostgreSQL database has a server");
    }

    private static TestDatabase inFile(String scheme, Path file) {
        return new TestDatabase(
                scheme + file.toAbsolutePath(), file.getFileName().toString(), null, null, null);
    }
}
