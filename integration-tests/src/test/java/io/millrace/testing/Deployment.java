package io.millrace.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder set up to carry the source {@code shop} between two PostgreSQL databases. Closing it kills what it started. */
public final class Deployment implements AutoCloseable {
    private final Path folder;
    private final Path logs;
    private final int port = Ports.lasting();
    private final List<Run> runs = new ArrayList<>();

    /** @param modelling more of collector.yaml */
    public Deployment(Path folder, Path logs, TestDatabase source, TestDatabase warehouse, String modelling)
            throws Exception {
        this.folder = folder;
        this.logs = logs;
        String address = "localhost:" + port;
        Files.writeString(
                folder.resolve("agent.yaml"),
                "name: shop\nsource: %s\ncollector: %s\nadmin: localhost:0\n".formatted(login(source), address));
        Files.writeString(
                folder.resolve("collector.yaml"),
                "listen: %s\nwarehouse: %s\n%s".formatted(address, login(warehouse), modelling));
        start("", "enroll", "shop").exits(0);
    }

    /** Sends the stream of agents that start from now on through a relay. */
    public Relay relay() throws IOException {
        Relay relay = new Relay(port);
        Path config = folder.resolve("agent.yaml");
        Files.writeString(config, Files.readString(config).replace("localhost:" + port, "localhost:" + relay.port()));
        return relay;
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
}
