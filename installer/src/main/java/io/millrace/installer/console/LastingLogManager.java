package io.millrace.installer.console;

import java.util.logging.LogManager;

/** The JDK's own drops its handlers as soon as a signal comes, and with them whatever a service logs as it stops. */
public final class LastingLogManager extends LogManager {
    @Override
    public void reset() {
        // Every record is flushed as it is written, so there is nothing to close.
    }
}
