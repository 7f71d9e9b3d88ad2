package io.millrace.installer.command;

import io.millrace.installer.console.Logs;
import io.millrace.installer.service.Services;
import io.millrace.proto.UserException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.function.Function;

/** Runs a service until a signal stops it. */
final class Serving {
    private static final Logger LOG = System.getLogger(Serving.class.getName());
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration BETWEEN_CHORES = Duration.ofSeconds(10);

    private Serving() {}

    /**
     * Waits out a database that is down, since a machine starts its services in any order.
     *
     * @param start starts it, and returns the line to log
     * @param chore done every few seconds while it runs
     */
    static int run(Millrace millrace, Function<Services, String> start, Runnable chore) {
        Logs.narrate();
        millrace.shutdown().expect();
        String lastFailure = "";
        do {
            try (Services services = millrace.services()) {
                LOG.log(Level.INFO, start.apply(services));
                while (!millrace.shutdown().await(BETWEEN_CHORES)) {
                    chore.run();
                }
            } catch (UserException e) {
                if (!e.isPassing()) {
                    throw e;
                }
                String failure = UserException.describe(e);
                if (!failure.equals(lastFailure)) {
                    LOG.log(Level.WARNING, failure + " Millrace will keep trying.");
                }
                lastFailure = failure;
            }
        } while (!millrace.shutdown().await(RETRY));
        LOG.log(Level.INFO, "Stopped.");
        return Exit.DONE;
    }
}
