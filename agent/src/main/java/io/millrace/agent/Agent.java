package io.millrace.agent;

import com.codahale.metrics.MetricRegistry;
import com.google.common.base.Ticker;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.millrace.agent.admin.AgentAdminService;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.buffer.RocksStore;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.capture.CaptureMetrics;
import io.millrace.agent.capture.CaptureThread;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.agent.source.sqlite.SqliteSource;
import io.millrace.agent.uplink.Uplink;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** One source's agent. Until it is started it only answers admin calls. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Agent.class.getName());

    private final AgentConfig config;
    private final Source source;
    private final MetricRegistry metrics = new MetricRegistry();
    private final ExecutorService installer = Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setNameFormat("install").setDaemon(true).build());
    private volatile @Nullable Pipeline pipeline;

    /**
     * Connects to the source.
     *
     * @throws UserException if it cannot
     */
    public Agent(AgentConfig config) {
        this.config = config;
        this.source = connect(config.name(), config.source(), config.maxBacklog());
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
        CutBuffer buffer = new CutBuffer(new RocksStore(config.dataFolder().resolve("buffer")));
        Capture capture =
                new Capture(config, source, buffer, CaptureMetrics.in(metrics), Ticker.systemTicker(), installer);
        int tables;
        try {
            tables = capture.prepare();
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
        metrics.registerGauge("buffer.bytes", buffer::bytes);
        metrics.registerGauge("buffer.batches", buffer::batches);
        Uplink uplink = new Uplink(config.name(), collectors, buffer, capture, metrics);
        uplink.start();
        LOG.log(Level.INFO, "capturing " + tables + (tables == 1 ? " table" : " tables") + " of " + config.name());
        CaptureThread thread = new CaptureThread(capture);
        thread.start();
        pipeline = new Pipeline(buffer, capture, thread, uplink);
    }

    @Override
    public void close() {
        Pipeline running = pipeline;
        pipeline = null;
        if (running != null) {
            running.uplink().close();

            // A step stuck in the source may yet use the buffer, and RocksDB crashes the process if used when closed.
            if (running.thread().stop()) {
                running.buffer().close();
            }
        }
        installer.shutdownNow();
        source.close();
    }

    private static Source connect(String name, Login login, long maxBacklog) {
        if (login.url().startsWith("jdbc:postgresql:")) {
            return new PostgresSource(name, login, maxBacklog);
        }
        if (login.url().startsWith("jdbc:sqlite:")) {
            return new SqliteSource(name, login, maxBacklog);
        }
        throw new UserException(
                "Invalid url " + login + " for " + login.setting() + ".",
                "Write it like jdbc:postgresql://host:5432/database or jdbc:sqlite:file.db.");
    }
}
