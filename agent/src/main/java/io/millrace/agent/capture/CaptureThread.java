package io.millrace.agent.capture;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;

/** Turns a {@link Capture} until it is stopped. */
public final class CaptureThread {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    private final Capture capture;
    private final Thread thread = new Thread(this::run, "capture");
    private volatile boolean stopping;

    public CaptureThread(Capture capture) {
        this.capture = capture;
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Returns whether the thread has ended, so that the buffer may be closed. */
    public boolean stop() {
        stopping = true;
        capture.wake();
        Uninterruptibles.joinUninterruptibly(thread, STOP_PATIENCE);
        return !thread.isAlive();
    }

    private void run() {
        try {
            while (!stopping) {
                capture.rest(capture.turn());
            }
            capture.leave();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
