package io.millrace.installer.console;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.millrace.v1.QueryPage;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.function.Consumer;

/** Prints the pages of a query as they come, and stops when nobody is reading. */
public final class QueryOutput {
    private QueryOutput() {}

    public static void table(Iterator<QueryPage> pages, PrintWriter out) {
        QueryPage first = pages.next();
        Grid grid = new Grid(
                out,
                first.getColumnsList().stream()
                        .map(column -> new Grid.Heading(column.getName(), column.getNumeric()))
                        .toList());
        long rows = each(
                first,
                pages,
                out,
                row -> grid.add(row.getValuesList().stream()
                        .map(value -> value.hasText() ? value.getText() : "NULL")
                        .toList()));
        grid.flush();
        out.println("(" + Wording.count(rows, "row") + ")");
        out.flush();
    }

    /** NULL is an empty field and empty text is {@code ""}, as in PostgreSQL's COPY. */
    public static void csv(Iterator<QueryPage> pages, PrintWriter out) {
        QueryPage first = pages.next();
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(
                first.getColumnsList().stream().map(QueryPage.Column::getName).toList());
        each(
                first,
                pages,
                out,
                row -> csv.writeRecord(row.getValuesList().stream()
                        .map(value -> value.hasText() ? value.getText() : null)
                        .toList()));
    }

    private static long each(
            QueryPage first, Iterator<QueryPage> rest, PrintWriter out, Consumer<QueryPage.Row> print) {
        long rows = 0;
        for (QueryPage page = first; ; page = rest.next()) {
            page.getRowsList().forEach(print);
            rows += page.getRowsCount();
            if (out.checkError() || !rest.hasNext()) {
                return rows;
            }
        }
    }
}
