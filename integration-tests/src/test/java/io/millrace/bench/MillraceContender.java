package io.millrace.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.millrace.testing.Deployment;
import io.millrace.testing.Programs;
import io.millrace.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The agent and the collector as processes, with default settings and mutual TLS. After a {@link WarmUp} the agent is
 * stopped and continued by signals.
 */
final class MillraceContender implements Contender {
    static final String NAME = "Millrace";

    private static final String CAPTURING = " INFO capturing ";

    /** How often an agent looks for new tables. Once this has passed, it looks as soon as it continues. */
    private static final Duration LOOK = Duration.ofSeconds(5);

    private final Settings settings;
    private final Orders source;
    private final Server sourceServer = new Server();
    private final Orders target = new Orders(new Server(), "shop.orders");
    private final Path folder = Files.createTempDirectory("millrace-bench");
    private final Path logs =
            Path.of("target", "bench", Instant.now().toString()).toAbsolutePath();
    private final Deployment deployment;
    private Run collector;
    private Run agent;
    private boolean hasMirrors;
    private Duration startUp = Duration.ZERO;
    private Instant stopped = Instant.EPOCH;

    MillraceContender(Settings settings) throws Exception {
        this.settings = settings;
        deployment = new Deployment(
                folder, logs, sourceServer.database(), target.server().database(), "");
        if (!settings.cold) {
            warmUp();
        }
        source = Orders.source(sourceServer);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Orders source() {
        return source;
    }

    @Override
    public Orders target() {
        return target;
    }

    @Override
    public Instant start() throws Exception {
        if (settings.cold) {
            return launch();
        }
        Thread.sleep(
                Math.max(0, Duration.between(Instant.now(), stopped.plus(LOOK)).toMillis()));
        Instant began = Instant.now();
        agent.signal("CONT");
        return began;
    }

    @Override
    public Duration startUp() {
        return startUp;
    }

    private void warmUp() throws Exception {
        WarmUp.create(sourceServer);
        WarmUp.fill(sourceServer);
        Files.writeString(folder.resolve("agent.yaml"), "tables: {'*.*': {}}\n", StandardOpenOption.APPEND);
        launch();
        Orders copy = new Orders(target.server(), "shop.warm_up__orders");
        await(() -> isLoaded("warm_up__orders"));
        agent.signal("STOP");
        WarmUp.trade(sourceServer);
        agent.signal("CONT");
        await(() -> WarmUp.hasTraded(copy));
        await(() -> !sourceServer.finds("SELECT FROM millrace_shop.changes"));
        WarmUp.end(copy);
        stop();
    }

    private Instant launch() throws Exception {
        Instant launched = Instant.now();
        collector = deployment
                .start(profiler() + settings.collectorJava, "collector")
                .says(" listening ");
        agent = deployment.start(profiler() + settings.agentJava, "agent").says(CAPTURING);
        String line = agent.errors()
                .lines()
                .filter(logged -> logged.contains(CAPTURING))
                .findFirst()
                .orElseThrow();
        Instant began = Instant.parse(line.substring(0, line.indexOf(' ')));
        startUp = Duration.between(launched, began);
        return began;
    }

    @Override
    public void stop() throws Exception {
        if (settings.profile) {
            saveRecording(agent, "agent");
            saveRecording(collector, "collector");
        }
        if (settings.cold) {
            agent.stop().exits(0);
            collector.stop().exits(0);
        } else {
            agent.signal("STOP");
            stopped = Instant.now();
        }
    }

    @Override
    public boolean isLoaded() {
        return isLoaded("orders");
    }

    private boolean isLoaded(String mirror) {
        hasMirrors = hasMirrors || target.server().hasTable("millrace.mirrors");
        return hasMirrors
                && target.server()
                        .finds("SELECT FROM millrace.mirrors WHERE state = 'CURRENT' AND indexed AND mirror = '"
                                + mirror + "'");
    }

    @Override
    public void requireWorking() {
        agent.requireRunning();
        collector.requireRunning();
    }

    @Override
    public Figures cpu() {
        return Contender.super
                .cpu()
                .with(Figure.AGENT_CPU, cpuSeconds(agent))
                .with(Figure.COLLECTOR_CPU, cpuSeconds(collector));
    }

    @Override
    public Optional<Double> peakMegabytes() throws IOException {
        return agent.megabytes("VmHWM");
    }

    @Override
    public void close() throws IOException {
        deployment.close();
        source.server().close();
        target.server().close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private String profiler() {
        return settings.profile ? "-XX:StartFlightRecording=settings=profile " : "";
    }

    /** A stopping service halts without waiting for the recorder. A later recording of a trial replaces an earlier. */
    private void saveRecording(Run service, String name) {
        Programs.run(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(service.process().pid()),
                "JFR.dump",
                "filename=\"" + logs.resolve(name + ".jfr") + "\""));
    }

    private static double cpuSeconds(Run run) {
        return run.process().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
    }
}
