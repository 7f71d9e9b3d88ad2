package io.millrace.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.millrace.testing.Deployment;
import io.millrace.testing.Programs;
import io.millrace.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** The agent and the collector as processes, with default settings and mutual TLS. */
final class MillraceContender implements Contender {
    static final String NAME = "Millrace";

    private static final String CAPTURING = " INFO capturing ";

    private final Settings settings;
    private final Orders source = Orders.source(new Server());
    private final Orders target = new Orders(new Server(), "shop.orders");
    private final Path folder = Files.createTempDirectory("millrace-bench");
    private final Path logs =
            Path.of("target", "bench", Instant.now().toString()).toAbsolutePath();
    private final Deployment deployment;
    private Run collector;
    private Run agent;

    MillraceContender(Settings settings) throws Exception {
        this.settings = settings;
        deployment = new Deployment(
                folder, logs, source.server().database(), target.server().database(), "");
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
        collector = deployment
                .start(profiler() + settings.collectorJava, "collector")
                .says(" listening ");
        agent = deployment.start(profiler() + settings.agentJava, "agent").says(CAPTURING);
        String line = agent.errors()
                .lines()
                .filter(logged -> logged.contains(CAPTURING))
                .findFirst()
                .orElseThrow();
        return Instant.parse(line.substring(0, line.indexOf(' ')));
    }

    @Override
    public void stop() throws Exception {
        if (settings.profile) {
            saveRecording(agent, "agent");
            saveRecording(collector, "collector");
        }
        agent.stop().exits(0);
        collector.stop().exits(0);
    }

    @Override
    public boolean isLoaded() {
        return target.server().hasTable("millrace.mirrors")
                && target.server().finds("SELECT FROM millrace.mirrors WHERE state = 'CURRENT' AND indexed");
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
        Path status = Path.of("/proc/" + agent.process().pid(), "status");
        if (!Files.exists(status)) {
            return Optional.empty();
        }
        return Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                .findFirst();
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
