package io.millrace.installer.console;

import com.google.common.base.Throwables;
import io.millrace.proto.UserException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Writes each log record as one line. Libraries are silent, since Millrace reports their failures in its own words. */
public final class Logs extends Handler {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Logger OWN = Logger.getLogger("io.millrace");

    private final Console console;
    private final boolean debug;

    private Logs(Console console, boolean debug) {
        this.console = console;
        this.debug = debug;
    }

    /** Shows warnings, or with {@code debug} everything. */
    public static void start(Console console, boolean debug) {
        Logger root = Logger.getLogger("");
        Arrays.stream(root.getHandlers()).forEach(root::removeHandler);
        root.addHandler(new Logs(console, debug));
        root.setLevel(debug ? Level.INFO : Level.OFF);
        OWN.setLevel(debug ? Level.FINE : Level.WARNING);
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> OWN.log(Level.SEVERE, "The thread " + thread.getName() + " failed", failure));
    }

    /** Shows what a service is doing, too. */
    public static void narrate() {
        if (!OWN.isLoggable(Level.INFO)) {
            OWN.setLevel(Level.INFO);
        }
    }

    @Override
    public void publish(LogRecord record) {
        String message = new SimpleFormatter().formatMessage(record);
        Throwable failure = record.getThrown();
        if (failure != null && !message.contains(UserException.describe(failure))) {
            message += ": " + UserException.describe(failure);
        }
        String trace = debug && failure != null
                ? "\n" + Throwables.getStackTraceAsString(failure).strip()
                : "";
        console.note(TIME.format(record.getInstant()) + " " + label(record.getLevel()) + " "
                + Wording.oneLine(message.replace('\n', ' ')) + trace);
    }

    @Override
    public void flush() {
        // The console flushes each line.
    }

    @Override
    public void close() {
        // The console outlives the log.
    }

    private static String label(Level level) {
        if (level.equals(Level.SEVERE)) {
            return "ERROR";
        }
        return level.intValue() < Level.INFO.intValue() ? "DEBUG" : level.getName();
    }
}
