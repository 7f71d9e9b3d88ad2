package io.millrace.installer.console;

import io.millrace.v1.AgentStatus;
import java.time.Duration;

/** Shows a sync's rate and time left: in place on a terminal, and elsewhere as a line now and then. */
public final class Progress {
    private static final Duration BETWEEN_PLAIN_LINES = Duration.ofSeconds(5);

    private final Console console;
    private Duration lastShown = Duration.ZERO;
    private long rowsBefore = -1;
    private long changesBefore;
    private long rows;
    private long changes;

    /** @param fresh whether the agent began with this sync, so that all it has read counts */
    public Progress(Console console, boolean fresh) {
        this.console = console;
        if (fresh) {
            rowsBefore = 0;
        }
    }

    public void update(AgentStatus status, Duration elapsed) {
        if (rowsBefore < 0) {
            rowsBefore = status.getRowsRead();
            changesBefore = status.getChangesRead();
        }
        rows = status.getRowsRead() - rowsBefore;
        changes = status.getChangesRead() - changesBefore;
        if (console.isTerminal() || elapsed.minus(lastShown).compareTo(BETWEEN_PLAIN_LINES) >= 0) {
            lastShown = elapsed;
            console.progress(line(status, elapsed));
        }
    }

    /** What was read, such as "1,200 rows and 3 changes". */
    public String total() {
        String changed = Wording.count(changes, "change");
        return rows == 0 ? changed : Wording.count(rows, "row") + " and " + changed;
    }

    private String line(AgentStatus status, Duration elapsed) {
        double seconds = Math.max(1, elapsed.toMillis()) / 1000.0;
        if (status.getTablesList().stream().anyMatch(AgentStatus.Table::getLoading)) {
            long left = status.getRowsExpected() - status.getRowsRead();
            String rate = " rows, " + Wording.number(Math.round(rows / seconds)) + "/s";
            if (left <= 0 || rows == 0) {
                return "Loading: " + Wording.number(rows) + rate;
            }
            Duration time = Duration.ofSeconds((long) Math.ceil(seconds * left / rows));
            return "Loading: " + Wording.number(rows) + " of about " + Wording.number(rows + left) + rate + ", "
                    + Wording.time(time) + " left";
        }
        if (!status.getConnected()) {
            return "Waiting for the collector";
        }
        return "Applying: " + total() + ", " + Wording.number(Math.round((rows + changes) / seconds)) + "/s, "
                + Wording.size(status.getBufferBytes()) + " buffered";
    }
}
