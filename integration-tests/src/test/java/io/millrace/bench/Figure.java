package io.millrace.bench;

import java.util.Locale;

/** What a trial can report, in the order of printing. */
enum Figure {
    RATE("a second", "%,.0f"),
    SECONDS("time, s", "%.2f"),
    START_UP("start-up, not in the time, s", "%.2f"),
    AGENT_CPU("agent CPU, s", "%.2f"),
    COLLECTOR_CPU("collector CPU, s", "%.2f"),
    SOURCE_CPU("source server CPU, s", "%.2f"),
    TARGET_CPU("target server CPU, s", "%.2f"),
    AGENT_MEMORY("agent peak resident, MB", "%.0f"),
    WRITE("a write, microseconds", "%.1f"),
    ADDED_TO_WRITE("of which capture adds", "%.1f");

    final String label;
    private final String format;

    Figure(String label, String format) {
        this.label = label;
        this.format = format;
    }

    String format(double value) {
        return String.format(Locale.ROOT, format, value);
    }
}
