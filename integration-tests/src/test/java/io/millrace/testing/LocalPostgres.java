package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
        this(binaries);
        initialize(password);
        start(settings);
    }

    private LocalPostgres(Path binaries) throws IOException {
        this.binaries = binaries;
        folder = Files.createTempDirectory("millrace-postgres");
        asOwner = handOver(folder);
        janitor = asOwner("sh", "-c", JANITOR, "janitor", program("pg_ctl"), folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        port = Ports.lasting();
    }

    /** Starts a copy that streams from this server. */
    LocalPostgres standby(String password) throws IOException {
        LocalPostgres standby = new LocalPostgres(binaries);
        ProcessBuilder backup = standby.asOwner(
                program("pg_basebackup"),
                "--pgdata=data",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync",
                "--host=" + ADDRESS,
                "--port=" + port,
                "--username=" + SUPERUSER);
        backup.environment().put("PGPASSWORD", password);
        Programs.run(backup);
        standby.start(List.of());
        return standby;
    }

    /** Signals every process of the server, and returns them. The first is stopped meanwhile, so that it starts no more. */
    List<ProcessHandle> signal(String name) throws IOException {
        long pid = Long.parseLong(
                Files.readAllLines(folder.resolve("data/postmaster.pid")).get(0));
        ProcessHandle first = ProcessHandle.of(pid).orElseThrow();
        Programs.signal("STOP", List.of(first));
        List<ProcessHandle> all =
                Stream.concat(first.children(), Stream.of(first)).toList();
        Programs.signal(name, all);
        return all;
    }

    void compileLocale(String name) throws IOException {
        Path target = Files.createDirectories(folder.resolve("locales")).resolve(name + ".UTF-8");
        Programs.run(new ProcessBuilder("localedef", "-i", name, "-f", "UTF-8", target.toString()));
    }

    /** Makes a file the server's own. */
    void give(Path file) throws IOException {
        Files.setOwner(file, Files.getOwner(folder));
    }

    /** Starts it with the files and settings that it has. */
    void startAgain() throws IOException {
        try {
            ProcessBuilder start = asOwner(program("pg_ctl"), "start", "--pgdata=data", "--log=log", "--wait");
            if (Files.exists(folder.resolve("locales"))) {
                start.environment().put("LOCPATH", folder.resolve("locales").toString());
            }
            Programs.run(start);
        } catch (IllegalStateException e) {
            throw new IllegalStateException("Cannot start PostgreSQL:\n" + Files.readString(folder.resolve("log")), e);
        }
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
        give(passwordFile);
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
        startAgain();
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
}
