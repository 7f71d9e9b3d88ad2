package io.millrace.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.MetricRegistry;
import com.google.common.base.Ticker;
import io.millrace.agent.AgentConfig;
import io.millrace.agent.buffer.CutBuffer;
import io.millrace.agent.capture.Capture;
import io.millrace.agent.capture.CaptureMetrics;
import io.millrace.agent.capture.Frontier;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Sealed;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One run: random turns of the application, the agent and two collectors; then calm, in which all must arrive. */
final class Schedule {
    private static final int TURNS = 120;
    private static final int CALM_ROUNDS = 200;

    @FunctionalInterface
    private interface Turn {
        void take() throws InterruptedException;
    }

    private final Random random;
    private final Faults faults;
    private final boolean withDisasters;
    private final Shop shop;
    private final Disk disk;
    private final Depot depot;
    private final AgentConfig config;
    private final long loadBytes;
    private final Ticker clock = new Ticker() {
        @Override
        public long read() {
            return nanos;
        }
    };

    /** What undoes the time since a backup, for the source, the buffer or the warehouse. */
    private final List<Runnable> restores = new ArrayList<>();

    private long nanos;
    private CutBuffer buffer;
    private Capture capture;
    private Connection connection;

    /** A collector that the agent has left, and that goes on loading what it had. */
    private Connection former;

    private long seenTransactions;
    private int writtenBeforeLoad = -1;

    /** With disasters, something may also be restored, lost, damaged or truncated, so that a reload is called for. */
    Schedule(long seed, Faults faults, boolean withDisasters) {
        this.faults = faults;
        this.withDisasters = withDisasters;
        random = new Random(seed);
        shop = new Shop(faults, random);
        disk = new Disk(faults, random);
        depot = new Depot(faults, random, this::checkReader);
        config = new AgentConfig("shop", null, List.of(), null, random.nextInt(4) == 0 ? 600 : 1 << 20, 1 << 20);
        loadBytes = 512L << random.nextInt(6);
    }

    void run() throws InterruptedException {
        for (int turn = 0; turn < TURNS; turn++) {
            switch (random.nextInt(withDisasters ? 26 : 25)) {
                case 0, 1, 2, 3 -> shop.trade();
                case 4, 5, 6, 7, 8 -> asAgent(() -> capture.turn());
                case 9, 10, 11, 12, 13, 14, 15 -> asAgent(this::send);
                case 16, 17, 18 -> load(connection);
                case 19 -> load(former);
                case 20, 21 -> asAgent(this::acknowledge);
                case 22 -> nanos += random.nextLong(2_000_000_000L);
                case 23 -> shop.time += random.nextLong(-4_000_000_000L, 4_000_000_000L);
                case 24 -> interrupt();
                default -> strike();
            }
        }
        faults.end();
        calm();
        checkEnd();
    }

    private void interrupt() {
        if (random.nextInt(3) == 0) {
            killAgent();
        } else {
            disconnect();
        }
    }

    private void strike() {
        Mirrors mirrors = depot.committed;
        Runnable oldDisk = disk.backUp();
        switch (random.nextInt(8)) {
            case 0 -> restores.add(shop.backUp());
            case 1 ->
                restores.add(() -> {
                    killAgent();
                    oldDisk.run();
                });
            case 2 ->
                restores.add(() -> {
                    disconnect();
                    former = null;
                    depot.committed = mirrors;
                });
            case 3 -> shop.truncate();
            case 4 -> disk.damage();
            case 5 -> {
                killAgent();
                disk.lose();
            }
            default -> {
                if (!restores.isEmpty()) {
                    restores.get(random.nextInt(restores.size())).run();
                }
            }
        }
    }

    /** Starts the agent if it is dead. A failure ends its stream, and a crash ends it too. */
    private void asAgent(Turn turn) throws InterruptedException {
        try {
            if (capture == null) {
                buffer = new CutBuffer(disk);
                Capture starting = new Capture(
                        config, shop, buffer, CaptureMetrics.in(new MetricRegistry()), clock, Runnable::run);
                starting.prepare();
                capture = starting;
            }
            turn.take();
        } catch (UserException | Sealed.DamagedException e) {
            disconnect();
        } catch (Faults.Crash e) {
            killAgent();
        }
    }

    private void send() throws InterruptedException {
        if (connection == null || !connection.isUsable()) {
            disconnect();
            connection = new Connection(buffer, capture, depot, loadBytes, clock);
        }
        if (connection.isUsable()) {
            connection.send();
        }
    }

    private void acknowledge() {
        if (connection != null) {
            connection.acknowledge();
        }
    }

    private void load(Connection collector) {
        try {
            if (collector != null) {
                collector.load();
            }
        } catch (UserException | Faults.Crash e) {
            if (collector.equals(connection)) {
                disconnect();
            }
            former = null;
        }
    }

    private void disconnect() {
        if (connection != null) {
            connection.hangUp();
            former = random.nextBoolean() ? connection : former;
        }
        connection = null;
    }

    private void killAgent() {
        disconnect();
        capture = null;
    }

    /** As {@code sync} does: waits until a cut that was taken after now has been applied. */
    private void calm() throws InterruptedException {
        long since = ++nanos;
        for (int round = 0; round < CALM_ROUNDS; round++) {
            nanos += 600_000_000L;
            asAgent(() -> {
                Frontier known = capture.frontier();
                if (known == null || !known.covers(since)) {
                    capture.hurry();
                }
                capture.turn();
            });
            for (int batch = 0; batch < 4; batch++) {
                asAgent(this::send);
            }
            load(former);
            load(connection);
            asAgent(this::acknowledge);
            Frontier frontier = capture == null ? null : capture.frontier();
            if (frontier != null
                    && frontier.covers(since)
                    && connection != null
                    && connection.isApplied(frontier.position())) {
                return;
            }
        }
        throw new AssertionError("It never caught up: " + (capture == null ? "the agent is dead" : capture.problem()));
    }

    /** Whenever no table is loading, a reader sees the source as it once was. Only a disaster takes that back in time. */
    private void checkReader() {
        if (writtenBeforeLoad < 0 && depot.committed.loadsBegun > 0) {
            writtenBeforeLoad = shop.written.size();
        }
        if (depot.committed.isCurrent()) {
            assertThat(shop.states).as("states of the source").containsKey(depot.committed.rows);
            Long transactions = shop.states.get(depot.committed.rows).ceiling(withDisasters ? 0 : seenTransactions);
            assertThat(transactions).as("never going back").isNotNull();
            seenTransactions = transactions;
        }
    }

    private void checkEnd() {
        Mirrors mirrors = depot.committed;
        assertThat(mirrors.isCurrent()).as("current").isTrue();
        assertThat(mirrors.rows).isEqualTo(shop.rows());
        assertThat(shop.isDrained()).as("the log is empty").isTrue();
        assertThat(buffer.bytes()).as("bytes buffered").isZero();
        if (!withDisasters) {
            assertThat(mirrors.loadsBegun).as("loads").isEqualTo(Shop.TABLES.size());
            assertThat(shop.written.subList(writtenBeforeLoad, shop.written.size()))
                    .as("changes since the first load began")
                    .allMatch(image -> mirrors.applied.contains(image.ordinal()));
        }
    }
}
