package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server run from this machine's own binaries, in a temporary folder. */
final class LocalPostgres implements PostgresHost {
    /** Waits for its input to end, which happens however the JVM does, even by SIGKILL. */
    private static final String JANITOR = """
            trap '' INT TERM HUP
            read -r _
            "$1" stop --pgdata "$2/data" --mode immediate
            rm -rf "$2"
            """;

    private final Path binaries;
    private final Path folder;
    private final List<String> asOwner;
    private final Process janitor;
    private final int port;

    LocalPostgres(Path binaries, String password, List<String> settings) throws IOException {
        this.binaries = binaries;
        folder = Files.createTempDirectory("millrace-postgres");
        asOwner = handOver(folder);
        janitor = asOwner("sh", "-c", JANITOR, "janitor", program("pg_ctl"), folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        initialize(password);
        port = freePort();
        start(settings);
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public ProcessBuilder tool(String name, List<String> arguments, Map<String, String> environment) {
        ProcessBuilder tool = new ProcessBuilder(program(name));
        tool.command().addAll(arguments);
        tool.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        tool.environment().putAll(environment);
        tool.environment().putAll(Map.of("PGHOST", ADDRESS, "PGPORT", Integer.toString(port)));
        return tool;
    }

    @Override
    public void close() {
        try {
            janitor.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        janitor.onExit().join();
    }

    private void initialize(String password) throws IOException {
        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        Files.setOwner(passwordFile, Files.getOwner(folder));
        Programs.run(asOwner(
                program("initdb"),
                "--pgdata=data",
                "--username=" + SUPERUSER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
    }

    private void start(List<String> settings) throws IOException {
        List<String> all = new ArrayList<>(
                List.of("listen_addresses=" + ADDRESS, "port=" + port, "unix_socket_directories=", "timezone=UTC"));
        all.addAll(settings);
        List<String> lines = all.stream()
                .map(setting -> setting.replace("'", "''").replaceFirst("=", "='") + "'")
                .toList();
        Files.write(folder.resolve("data/postgresql.conf"), lines, StandardOpenOption.APPEND);
        try {
            Programs.run(asOwner(program("pg_ctl"), "start", "--pgdata=data", "--log=log", "--wait"));
        } catch (IllegalStateException e) {
            throw new IllegalStateException("Cannot start PostgreSQL:\n" + Files.readString(folder.resolve("log")), e);
        }
    }

    /** PostgreSQL refuses to run as root. Returns the words that run a command as the folder's owner. */
    private static List<String> handOver(Path folder) throws IOException {
        if (!Files.getAttribute(folder, "unix:uid").equals(0)) {
            return List.of();
        }
        String user = Files.readString(Path.of("/etc/passwd")).contains("\npostgres:") ? "postgres" : "nobody";
        Files.setOwner(
                folder, folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user));
        String group = Programs.run(new ProcessBuilder("id", "-g", user)).strip();
        return List.of("setpriv", "--reuid", user, "--regid", group, "--clear-groups");
    }

    private ProcessBuilder asOwner(String... command) {
        List<String> words = new ArrayList<>(asOwner);
        words.addAll(List.of(command));
        return new ProcessBuilder(words).directory(folder.toFile());
    }

    private String program(String name) {
        return binaries.resolve(name).toString();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
