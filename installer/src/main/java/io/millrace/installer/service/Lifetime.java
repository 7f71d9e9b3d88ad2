package io.millrace.installer.service;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.ManagedChannel;
import io.millrace.proto.UserException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Closes things in the reverse of the order in which they were opened. */
final class Lifetime implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Lifetime.class.getName());
    private static final int CHANNEL_STOP_SECONDS = 2;

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        return resource;
    }

    void atEnd(AutoCloseable step) {
        open.push(step);
    }

    /** Runs a chore from an hour from now on. */
    void everyHour(Runnable chore) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                .setNameFormat("chores")
                .setDaemon(true)
                .build());
        Future<?> schedule = timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
                    } catch (RuntimeException e) {
                        LOG.log(Level.WARNING, UserException.describe(e));
                    }
                },
                1,
                1,
                TimeUnit.HOURS);
        open.push(() -> {
            schedule.cancel(false);
            timer.shutdown();
        });
    }

    ManagedChannel keepChannel(ManagedChannel channel) {
        open.push(() -> channel.shutdownNow().awaitTermination(CHANNEL_STOP_SECONDS, TimeUnit.SECONDS));
        return channel;
    }

    @Override
    public void close() {
        while (!open.isEmpty()) {
            // The interrupt that asked for this stop must not cut it short.
            boolean interrupted = Thread.interrupted();
            try {
                open.pop().close();
            } catch (Exception e) {
                LOG.log(Thread.interrupted() || interrupted ? Level.DEBUG : Level.WARNING, "Cannot stop cleanly", e);
            }
        }
    }
}
