package io.millrace.proto;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a service's loop is failing, if it is. Each new failure is logged once, and so is the recovery. Thread-safe. */
public final class Trouble {
    private static final Logger LOG = System.getLogger(Trouble.class.getName());
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    /** How long a command waits for a failure that may end by itself. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final String activity;
    private @Nullable RuntimeException failure;
    private long firstNanos;
    private long lastNanos;
    private Duration pause = FIRST_PAUSE;

    /** The activity, such as "capture", begins each log line. */
    public Trouble(String activity) {
        this.activity = activity;
    }

    /** Records a failure, and returns how long to pause before trying again. */
    public synchronized Duration report(RuntimeException next) {
        String description = UserException.describe(next);
        if (!description.equals(description())) {
            LOG.log(Level.WARNING, activity + " has stopped, and will try again: " + description);
            LOG.log(Level.DEBUG, activity, next);
        }
        lastNanos = System.nanoTime();
        if (failure == null) {
            firstNanos = lastNanos;
            pause = FIRST_PAUSE;
        } else {
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        }
        failure = next;
        return pause;
    }

    public synchronized void clear() {
        if (failure != null) {
            LOG.log(Level.INFO, activity + " is running again");
            failure = null;
        }
    }

    /** The failure and its fix, or empty. */
    public synchronized String description() {
        return failure == null ? "" : UserException.describe(failure);
    }

    /** Throws the failure if a command that began at {@code startNanos} should wait no longer for it to end. */
    public synchronized void throwIfLasting(long startNanos) {
        if (failure == null || lastNanos - startNanos < 0) {
            return;
        }
        boolean needsUser = failure instanceof UserException explained && !explained.isPassing();
        if (needsUser || Math.min(lastNanos - firstNanos, lastNanos - startNanos) > PATIENCE.toNanos()) {
            throw failure;
        }
    }
}
