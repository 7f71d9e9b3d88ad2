package io.millrace.installer.console;

import io.millrace.v1.AgentStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Shows a sync's rate and time left: in place on a terminal, and elsewhere as a line now and then. */
public final class Progress {
    private static final Duration BETWEEN_PLAIN_LINES = Duration.ofSeconds(5);

    private final Console console;
    private @Nullable AgentStatus baseline;
    private Duration lastShown = Duration.ZERO;
    private long rows;
    private long changes;
    private long fullestBytes;
    private Duration fullestAt = Duration.ZERO;

    /** If the agent is {@code fresh}, it began with this sync, and all that it has read counts. */
    public Progress(Console console, boolean fresh) {
        this.console = console;
        this.baseline = fresh ? AgentStatus.getDefaultInstance() : null;
    }

    public void update(AgentStatus status, Duration elapsed) {
        if (baseline == null) {
            baseline = status;
        }
        rows = status.getRowsRead() - baseline.getRowsRead();
        changes = status.getChangesRead() - baseline.getChangesRead();
        if (status.getBufferBytes() > fullestBytes) {
            fullestBytes = status.getBufferBytes();
            fullestAt = elapsed;
        }
        if (console.isTerminal() || elapsed.minus(lastShown).compareTo(BETWEEN_PLAIN_LINES) >= 0) {
            lastShown = elapsed;
            console.progress(line(status, elapsed));
        }
    }

    /** The last word on a sync that has ended well. */
    public String outcome(Duration elapsed) {
        return "The warehouse is current" + (rows + changes == 0 ? "" : ": " + read() + " in " + Wording.time(elapsed))
                + ".";
    }

    private String line(AgentStatus status, Duration elapsed) {
        if (status.getTablesList().stream().anyMatch(AgentStatus.Table::getLoading)) {
            long left = status.getRowsExpected() - status.getRowsRead();
            String expected = left > 0 ? " of about " + Wording.number(rows + left) : "";
            return "Loading: " + Wording.number(rows) + expected + " rows" + rate(rows, elapsed)
                    + timeLeft(rows, left, elapsed);
        }
        if (!status.getConnected()) {
            return "Waiting for the collector";
        }
        long buffered = status.getBufferBytes();
        return "Applying: " + (rows + changes == 0 ? "" : read() + rate(rows + changes, elapsed) + ", ")
                + Wording.size(buffered) + " buffered"
                + timeLeft(fullestBytes - buffered, buffered, elapsed.minus(fullestAt));
    }

    private String read() {
        String changed = Wording.count(changes, "change");
        return rows == 0 ? changed : Wording.count(rows, "row") + (changes == 0 ? "" : " and " + changed);
    }

    private static String rate(long done, Duration elapsed) {
        return ", " + Wording.number(done * 1000 / Math.max(1, elapsed.toMillis())) + "/s";
    }

    private static String timeLeft(long done, long left, Duration taken) {
        // Start-up outweighs the first hundredth, and would give a wild guess.
        boolean tooEarly = done < left / 100 && taken.compareTo(BETWEEN_PLAIN_LINES) < 0;
        if (done <= 0 || left <= 0 || tooEarly) {
            return "";
        }
        return ", " + Wording.time(Duration.ofSeconds((long) Math.ceil(taken.toMillis() / 1000.0 * left / done)))
                + " left";
    }
}
