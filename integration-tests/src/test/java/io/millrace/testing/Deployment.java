package io.millrace.testing;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A folder set up to carry the source {@code shop} between two PostgreSQL databases. Closing it kills what it started. */
public final class Deployment implements AutoCloseable {
    private final Path folder;
    private final Path logs;
    private final List<Run> runs = new ArrayList<>();

    /** @param modelling more of collector.yaml */
    public Deployment(Path folder, Path logs, TestDatabase source, TestDatabase warehouse, String modelling)
            throws Exception {
        this.folder = folder;
        this.logs = logs;
        String address = "localhost:" + lastingPort();
        Files.writeString(
                folder.resolve("agent.yaml"),
                "name: shop\nsource: %s\ncollector: %s\nadmin: localhost:0\n".formatted(login(source), address));
        Files.writeString(
                folder.resolve("collector.yaml"),
                "listen: %s\nwarehouse: %s\n%s".formatted(address, login(warehouse), modelling));
        start("", "enroll", "shop").exits(0);
    }

    /** Starts bin/millrace, with these JVM options after any in this process's MILLRACE_JAVA_OPTS. */
    public Run start(String javaOptions, String... arguments) throws IOException {
        ProcessBuilder command = Run.millrace(folder, arguments);
        command.environment().merge("MILLRACE_JAVA_OPTS", javaOptions, (inherited, own) -> inherited + " " + own);
        command.environment().put("TMPDIR", folder.toString());
        Run run = new Run(command, Files.createDirectories(logs.resolve(runs.size() + "-" + arguments[0])));
        runs.add(run);
        return run;
    }

    @Override
    public void close() {
        runs.forEach(Run::close);
    }

    private static String login(TestDatabase database) {
        return "{url: '%s', user: '%s', password: '%s'}"
                .formatted(database.url(), database.user(), database.password());
    }

    /** A free port below those that the system hands out, so that no connection takes it while the collector is down. */
    private static int lastingPort() throws IOException {
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                if (attempt == 10) {
                    throw e;
                }
            }
        }
    }
}
