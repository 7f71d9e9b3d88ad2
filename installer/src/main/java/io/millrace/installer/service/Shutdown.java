package io.millrace.installer.service;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.installer.file.TemporaryFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Turns SIGTERM and Ctrl-C into an interrupt of the main thread, and gives that thread time to close what it holds. */
public final class Shutdown {
    private static final Duration GRACE = Duration.ofSeconds(15);

    private final Thread main = Thread.currentThread();
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean requested;
    private volatile boolean expected;

    private Shutdown() {}

    /** Call it on the main thread. */
    public static Shutdown watch() {
        Shutdown shutdown = new Shutdown();
        Runtime.getRuntime().addShutdownHook(new Thread(shutdown::stop, "shutdown"));
        return shutdown;
    }

    public boolean isRequested() {
        return requested;
    }

    /** Says that a signal is this command's normal end, so that it exits with 0. */
    public void expect() {
        expected = true;
    }

    /** Returns true, early, if a signal has come. */
    public boolean await(Duration time) {
        try {
            if (!requested) {
                Thread.sleep(time.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return requested;
    }

    /** Returns when a signal has come. */
    public void await() {
        await(Duration.ofMillis(Long.MAX_VALUE));
    }

    public void exit(int status) {
        finished.countDown();
        if (!requested) {
            removeScratch();
            System.exit(status);
        }
    }

    private void stop() {
        if (finished.getCount() == 0) {
            return;
        }
        requested = true;
        main.interrupt();
        boolean clean = Uninterruptibles.awaitUninterruptibly(finished, GRACE);
        removeScratch();
        if (clean && expected) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** The launcher gives each process a temporary folder of its own, and removes those that a kill leaves. */
    private static void removeScratch() {
        if (Boolean.getBoolean("millrace.scratch")) {
            TemporaryFolder.remove(Path.of(System.getProperty("java.io.tmpdir")));
        }
    }
}
