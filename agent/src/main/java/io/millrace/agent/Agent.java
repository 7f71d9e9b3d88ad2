package io.millrace.agent;

import com.codahale.metrics.MetricRegistry;
import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.millrace.agent.admin.AgentAdminService;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.capture.CaptureMetrics;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.agent.source.sqlite.SqliteSource;
import io.millrace.agent.uplink.Uplink;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One source's agent. Until it is started it only answers admin calls. */
public final class Agent implements AutoCloseable {
    private final AgentConfig config;
    private final Source source;
    private final MetricRegistry metrics = new MetricRegistry();
    private volatile @Nullable Pipeline pipeline;

    /**
     * Connects to the source.
     *
     * @throws UserException if it cannot
     */
    public Agent(AgentConfig config) {
        this.config = config;
        this.source = connect(config.name(), config.source());
    }

    public BindableService admin() {
        return new AgentAdminService(config, source, metrics, () -> Optional.ofNullable(pipeline));
    }

    /**
     * Installs what is missing, and starts capturing and sending. From then on every failure is logged and tried again.
     *
     * @param collectors tried in turn
     * @throws UserException if it cannot start
     */
    public void start(List<ManagedChannel> collectors) {
        CutBuffer buffer = new CutBuffer(config.dataFolder().resolve("buffer"));
        Capture capture = new Capture(config, source, buffer, CaptureMetrics.in(metrics));
        try {
            capture.prepare();
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
        metrics.registerGauge("buffer.bytes", buffer::bytes);
        metrics.registerGauge("buffer.batches", buffer::batches);
        Uplink uplink = new Uplink(config.name(), collectors, buffer, capture, metrics);
        uplink.start();
        capture.start();
        pipeline = new Pipeline(buffer, capture, uplink);
    }

    @Override
    public void close() {
        Pipeline running = pipeline;
        pipeline = null;
        if (running != null) {
            running.uplink().close();
            running.capture().close();
            // A step stuck in the source may yet use the buffer, and RocksDB crashes the process if used when closed.
            if (running.capture().isStopped()) {
                running.buffer().close();
            }
        }
        source.close();
    }

    private static Source connect(String name, Login login) {
        if (login.url().startsWith("jdbc:postgresql:")) {
            return new PostgresSource(name, login);
        }
        if (login.url().startsWith("jdbc:sqlite:")) {
            return new SqliteSource(name, login);
        }
        throw new UserException(
                "Invalid url " + login + " for " + login.setting() + ".",
                "Write it like jdbc:postgresql://host:5432/database or jdbc:sqlite:file.db.");
    }
}
