package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import io.millrace.agent.AgentConfig;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.source.Source;
import io.millrace.proto.Trouble;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.Proof;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The capture thread: decides when to take a step, keeps triggers installed, and recovers from every failure. */
public final class Capture implements AutoCloseable {
    /** The wait between looks at a source that capture has caught up with. */
    private static final Duration POLL = Duration.ofMillis(20);

    /** An idle source still gets a step this often, which notices schema changes and feeds the heartbeat. */
    private static final Duration IDLE_STEP = Duration.ofSeconds(1);

    private static final Duration LOOK_FOR_TABLES = Duration.ofSeconds(5);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);
    private static final Logger LOG = System.getLogger(Capture.class.getName());

    private record Restart(long epoch, String cause) {}

    private final AgentConfig config;
    private final Source source;
    private final CutBuffer buffer;
    private final TableSelection selection;
    private final CaptureMetrics metrics;
    private final Cutter cutter;
    private final Trouble trouble = new Trouble("capture");
    private final Trouble installTrouble = new Trouble("installing capture");
    private final Queue<Proof> proofs = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean lookNow = new AtomicBoolean();
    private final Semaphore wake = new Semaphore(0);
    private final Thread thread = new Thread(this::run, "capture");
    private volatile @Nullable Frontier frontier;
    private volatile @Nullable Restart restart;
    private volatile boolean stopping;
    private List<TableName> captured = List.of();
    private long lookedNanos;
    private long steppedNanos;
    private boolean mayInstall = true;
    private boolean hasMore = true;
    private boolean hurried;

    public Capture(AgentConfig config, Source source, CutBuffer buffer, CaptureMetrics metrics) {
        this.config = config;
        this.source = source;
        this.buffer = buffer;
        this.selection = new TableSelection(config.tables());
        this.metrics = metrics;
        this.cutter = new Cutter(source, buffer, config.maxBuffer(), metrics);
        thread.setDaemon(true);
    }

    /**
     * Checks the config against the source, installs what is missing, and finds where capture had got to.
     *
     * @throws UserException if it cannot
     */
    public void prepare() {
        List<TableName> tables = source.tables();
        Checkpoint last = buffer.last();
        Stream<TableName> known =
                last == null ? Stream.empty() : last.getTablesList().stream().map(Ledger::name);
        selection.requireNamed(Stream.concat(tables.stream(), known).toList());
        captured = selection.select(tables);
        lookedNanos = System.nanoTime();
        source.install(captured);
        cutter.recover();
        removeUnwantedTriggers();
    }

    public void start() {
        LOG.log(
                Level.INFO,
                "capturing " + captured.size() + (captured.size() == 1 ? " table" : " tables") + " of "
                        + config.name());
        thread.start();
    }

    /** Null until the first cut closes. */
    public @Nullable Frontier frontier() {
        return frontier;
    }

    /** Asks for a step now, with a fresh look at which tables exist. */
    public void hurry() {
        lookNow.set(true);
        wake.release();
    }

    /** Asks for a table's digests, in a cut of their own. */
    public void prove(Proof request) {
        proofs.add(request);
        wake.release();
    }

    /** Asks for a new epoch, unless {@code epoch} has already been replaced. */
    public void restart(long epoch, String cause) {
        restart = new Restart(epoch, cause);
        wake.release();
    }

    public List<Trouble> troubles() {
        return List.of(trouble, installTrouble);
    }

    /** Why capture is not running, or empty. */
    public String problem() {
        String full = buffer.bytes() < config.maxBuffer()
                ? ""
                : "The buffer is full, so changes wait in the source.\nStart the collector, or raise max_buffer.";
        return Stream.of(trouble.description(), installTrouble.description(), full)
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Each captured table, with whether it is being loaded. */
    public static Map<TableName, Boolean> loading(Checkpoint checkpoint) {
        Map<TableName, Boolean> tables = new LinkedHashMap<>();
        checkpoint.getTablesList().forEach(table -> tables.put(Ledger.name(table), !Ledger.isLoaded(table)));
        return tables;
    }

    /** Whether the thread has ended, so that source and buffer may be closed. */
    public boolean isStopped() {
        return !thread.isAlive();
    }

    @Override
    public void close() {
        stopping = true;
        wake.release();
        try {
            thread.join(STOP_PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        boolean recovered = true;
        while (!stopping) {
            Duration pause;
            try {
                if (!recovered) {
                    // Uninstalling, or restoring a backup from before the install, takes the log away too.
                    look();
                    source.install(List.of());
                    cutter.recover();
                    recovered = true;
                }
                pause = turn();
            } catch (RuntimeException | OutOfMemoryError e) {
                recovered = false;
                hasMore = true;
                pause = trouble.report(UserException.of(e));
            }
            if (!pause.isZero() && !rest(pause)) {
                return;
            }
        }
        if (recovered) {
            leave();
        }
    }

    /** Does whatever is due, and returns how long to rest. */
    private Duration turn() {
        Restart wanted = restart;
        if (wanted != null && wanted.epoch() == buffer.epoch()) {
            cutter.restart(wanted.cause());
            proofs.clear();
            hasMore = true;
        }
        if (buffer.bytes() >= config.maxBuffer()) {
            return POLL;
        }
        long now = System.nanoTime();
        hurried |= lookNow.getAndSet(false);
        if (hurried || now - lookedNanos > LOOK_FOR_TABLES.toNanos()) {
            look();
            hasMore = true;
        }
        if (hasMore || !proofs.isEmpty() || now - steppedNanos > IDLE_STEP.toNanos() || source.hasChanges()) {
            step(now);
            trouble.clear();
        }
        if (hasMore || !proofs.isEmpty()) {
            return Duration.ZERO;
        }
        source.purge(false);
        return POLL;
    }

    private void look() {
        long nanos = System.nanoTime();
        captured = selection.select(source.tables());
        lookedNanos = nanos;
        mayInstall = true;
    }

    private void step(long nanos) {
        Proof proof = proofs.peek();
        Cutter.Outcome outcome = cutter.step(captured, proof, hurried);
        hurried = false;
        steppedNanos = nanos;
        metrics.steps().update(System.nanoTime() - nanos, TimeUnit.NANOSECONDS);
        hasMore = !outcome.closed() || outcome.hasMore();
        if (outcome.closed()) {
            if (proof != null) {
                proofs.remove(proof);
            }
            Checkpoint last = requireNonNull(buffer.last());
            boolean loaded = last.getTablesList().stream().allMatch(Ledger::isLoaded);
            frontier = new Frontier(last.getPosition(), outcome.sourceTime(), nanos, lookedNanos, loaded);
        }
        if (outcome.unrecorded().isEmpty()) {
            installTrouble.clear();
        } else if (mayInstall) {
            install(outcome.unrecorded());
        }
    }

    /** A table that cannot be installed waits, and is reported, while the others go on. */
    private void install(List<TableName> tables) {
        mayInstall = false;
        for (TableName table : tables) {
            try {
                source.install(List.of(table));
                hasMore = true;
            } catch (UserException | DatabaseException e) {
                installTrouble.report(e);
            }
        }
    }

    private void removeUnwantedTriggers() {
        Set<TableName> wanted = Set.copyOf(captured);
        List<TableName> unwanted = source.installed().stream()
                .filter(table -> !wanted.contains(table))
                .toList();
        if (unwanted.isEmpty()) {
            return;
        }
        try {
            source.uninstall(unwanted);
            LOG.log(Level.WARNING, "removed capture from " + unwanted + ", which the config does not select");
        } catch (UserException | DatabaseException e) {
            LOG.log(Level.WARNING, unwanted + " still have triggers that are not needed: " + e.getMessage());
        }
    }

    private void leave() {
        try {
            source.purge(true);
        } catch (UserException | DatabaseException e) {
            LOG.log(Level.INFO, "delivered changes stay in the source until the next start: " + e.getMessage());
        }
    }

    private boolean rest(Duration pause) {
        try {
            if (wake.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                wake.drainPermits();
            }
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }
}
