package io.millrace.installer.console;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Prints rows in aligned columns. Widths come from the first rows, so that any number can stream through. */
public final class Grid {
    private static final int MEASURED_ROWS = 1000;
    private static final int WIDEST = 60;

    private final PrintWriter out;
    private final List<Heading> headings;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private boolean begun;

    /** A column's name; numbers are aligned to the right. */
    public record Heading(String name, boolean numeric) {}

    public Grid(PrintWriter out, List<Heading> headings) {
        this.out = out;
        this.headings = headings;
        this.widths = new int[headings.size()];
        add(headings.stream().map(Heading::name).toList());
    }

    public void add(List<String> values) {
        List<String> row = values.stream().map(Wording::oneLine).toList();
        if (begun) {
            print(row);
            return;
        }
        held.add(row);
        Arrays.setAll(widths, column -> Math.max(widths[column], Math.min(WIDEST, width(row.get(column)))));
        if (held.size() > MEASURED_ROWS) {
            flush();
        }
    }

    public void flush() {
        if (!begun) {
            begun = true;
            held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
            held.forEach(this::print);
        }
        out.flush();
    }

    private void print(List<String> row) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String value = row.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - width(value)));
            line.add(headings.get(column).numeric() ? padding + value : value + padding);
        }
        out.println(line.toString().stripTrailing());
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
