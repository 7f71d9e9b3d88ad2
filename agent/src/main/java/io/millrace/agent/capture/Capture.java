package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.millrace.agent.AgentConfig;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.UnreadableException;
import io.millrace.proto.Trouble;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.Position;
import io.millrace.v1.Proof;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides when to take a step, keeps triggers installed, and recovers from every failure. One thread turns it. */
public final class Capture {
    /** The wait between looks at a source that capture has caught up with. */
    private static final Duration POLL = Duration.ofMillis(20);

    /** An idle source still gets a step this often, which notices schema changes and feeds the heartbeat. */
    private static final Duration IDLE_STEP = Duration.ofSeconds(1);

    private static final Duration LOOK_FOR_TABLES = Duration.ofSeconds(5);
    private static final Logger LOG = System.getLogger(Capture.class.getName());

    private record Restart(long epoch, String cause) {}

    private final AgentConfig config;
    private final Source source;
    private final CutBuffer buffer;
    private final Ticker clock;
    private final TableSelection selection;
    private final CaptureMetrics metrics;
    private final Stops stops;
    private final Installs installs;
    private final Recovery recovery;
    private final Cutter cutter;
    private final Trouble trouble = new Trouble("capture");
    private final Trouble lapse = new Trouble("recording");
    private final Queue<Proof> requests = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean lookNow = new AtomicBoolean();
    private final AtomicBoolean stepNow = new AtomicBoolean();
    private final Semaphore wake = new Semaphore(0);
    private volatile @Nullable Frontier frontier;
    private volatile @Nullable Restart restart;
    private List<TableName> captured = List.of();
    private long lookedNanos;
    private long steppedNanos;
    private boolean recovered;
    private boolean mayInstall = true;
    private boolean hasMore = true;
    private boolean hurried;

    /** Triggers that go missing are put back on {@code installer}. */
    public Capture(
            AgentConfig config,
            Source source,
            CutBuffer buffer,
            CaptureMetrics metrics,
            Ticker clock,
            Executor installer) {
        this.config = config;
        this.source = source;
        this.buffer = buffer;
        this.clock = clock;
        this.selection = new TableSelection(config.tables());
        this.metrics = metrics;
        stops = new Stops(clock);
        installs = new Installs(source, stops, installer, () -> {
            stepNow.set(true);
            wake();
        });
        recovery = new Recovery(source, buffer);
        cutter = new Cutter(source, buffer, stops, metrics);
    }

    /**
     * Checks the config against the source, and finds where capture had got to. The first time, every table must install.
     * Later, one that cannot is stopped alone.
     *
     * @return how many tables it captures
     * @throws UserException if it cannot
     */
    public int prepare() {
        lookedNanos = clock.read();
        List<TableName> tables = source.tables();
        Checkpoint last = buffer.last();
        Stream<TableName> known =
                last == null ? Stream.empty() : last.getTablesList().stream().map(Ledger::name);
        selection.requireNamed(Stream.concat(tables.stream(), known).toList());
        captured = selection.select(tables);
        source.install(last == null && source.installed().isEmpty() ? captured : List.of());
        recovery.run();
        recovered = true;
        removeUnwantedTriggers();
        return captured.size();
    }

    /** Does whatever is due, and returns how long to {@link #rest}. It never fails. */
    public Duration turn() {
        try {
            if (!recovered || !buffer.isSound()) {
                // Uninstalling, or restoring a backup from before the install, takes the log away too.
                look();
                source.install(List.of());
                recovery.run();
                recovered = true;
                hasMore = true;
            }
            return work();
        } catch (UnreadableException e) {
            recovered = false;
            stops.add(e.table(), e.reason());
            return Duration.ZERO;
        } catch (RuntimeException | OutOfMemoryError e) {
            recovered = false;
            return trouble.report(UserException.of(e));
        }
    }

    /** Waits, unless there is news. */
    void rest(Duration pause) throws InterruptedException {
        if (wake.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            wake.drainPermits();
        }
    }

    void wake() {
        wake.release();
    }

    /** The last call before the agent stops. */
    void leave() {
        try {
            if (recovered) {
                source.purge(true);
            }
        } catch (UserException | DatabaseException e) {
            LOG.log(Level.INFO, "delivered changes stay in the source until the next start: " + e.getMessage());
        }
    }

    /** Null until the first cut closes. */
    public @Nullable Frontier frontier() {
        return frontier;
    }

    /** Asks for a step now, with a fresh look at which tables exist, and another try at those that have stopped. */
    public void hurry() {
        lookNow.set(true);
        wake();
    }

    /** Asks for a table's digests or its reload. The answer ends a cut of its own. */
    public void ask(Proof request) {
        requests.add(request);
        wake();
    }

    /** Asks for a new epoch, unless {@code epoch} has already been replaced. */
    public void restart(long epoch, String cause) {
        restart = new Restart(epoch, cause);
        wake();
    }

    public List<Trouble> troubles() {
        return List.of(trouble, lapse);
    }

    /** Why capture is not running, or empty. */
    public String problem() {
        return Stream.of(trouble.description(), fullness(), lapse.description())
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Each captured table, as the last step left it. */
    public List<AgentStatus.Table> tables() {
        Checkpoint last = buffer.last();
        return last == null
                ? List.of()
                : last.getTablesList().stream()
                        .map(table -> AgentStatus.Table.newBuilder()
                                .setName(Ledger.name(table).toString())
                                .setLoading(!Ledger.isLoaded(table))
                                .setProblem(table.getStop())
                                .build())
                        .toList();
    }

    private Duration work() {
        Restart wanted = restart;
        if (wanted != null && wanted.epoch() == buffer.epoch()) {
            recovery.beginEpoch(wanted.cause());
            requests.clear();
            hasMore = true;
        }
        boolean hasRoom = buffer.room(config.maxBuffer()) > 0;
        if (hasRoom) {
            long now = clock.read();
            if (lookNow.getAndSet(false)) {
                hurried = true;
                stops.hurry();
            }
            if (hurried || now - lookedNanos > LOOK_FOR_TABLES.toNanos()) {
                look();
                hasMore = true;
            }
            hasMore |= stepNow.getAndSet(false);
            if (hasMore || !requests.isEmpty() || now - steppedNanos > IDLE_STEP.toNanos() || source.hasChanges()) {
                step(now);
            }
        }
        trouble.clear();
        source.purge(false);
        return hasMore && hasRoom ? Duration.ZERO : POLL;
    }

    private void look() {
        long nanos = clock.read();
        captured = selection.select(source.tables());
        stops.keepOnly(captured);
        lookedNanos = nanos;
        mayInstall = true;
    }

    private void step(long nanos) {
        Proof request = requests.peek();
        Cutter.Outcome outcome = cutter.step(captured, config.maxBuffer(), request, hurried);
        hurried = false;
        steppedNanos = nanos;
        metrics.steps().update(clock.read() - nanos, TimeUnit.NANOSECONDS);
        if (outcome.answered()) {
            requests.remove();
        }
        hasMore = !outcome.closed() || outcome.hasMore() || (outcome.answered() && !requests.isEmpty());
        if (outcome.closed()) {
            Position position = requireNonNull(buffer.last()).getPosition();
            frontier = new Frontier(position, outcome.sourceTime(), nanos, lookedNanos, outcome.complete());
        }
        outcome.lapse().ifPresentOrElse(lapse::report, lapse::clear);
        if (mayInstall && !outcome.unrecorded().isEmpty()) {
            mayInstall = false;
            installs.request(outcome.unrecorded());
        }
    }

    private String fullness() {
        if (buffer.room(config.maxBuffer()) > 0) {
            return "";
        }
        return buffer.bytes() >= config.maxBuffer()
                ? "The buffer is full, so changes wait in the source.\nStart the collector, or raise max_buffer."
                : "The buffer's disk is nearly full, so changes wait in the source.\nStart the collector, or make room.";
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
}
