package io.millrace.installer.console;

import static java.util.stream.Collectors.joining;

import io.millrace.proto.Micros;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.CollectorStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A status report for people. */
public final class StatusText {
    private StatusText() {}

    public static void print(StatusReport report, List<String> problems, PrintWriter out) {
        report.agent().ifPresent(agent -> agent(agent, report.collector().isEmpty(), out));
        if (report.collector().isPresent() && report.sources().isEmpty()) {
            out.println("The warehouse holds no source yet.");
        }
        report.sources().forEach(source -> source(source, out));
        grid(
                "model",
                report.models().stream()
                        .map(model ->
                                List.of(model.getName(), state(model.getState().name()), detail(model)))
                        .toList(),
                out);
        problems.forEach(problem -> out.println("\n" + problem));
        out.flush();
    }

    /** STATE_CURRENT as "current". */
    static String state(String constant) {
        return constant.replaceFirst("^STATE_", "").toLowerCase(Locale.ROOT);
    }

    private static void agent(AgentStatus agent, boolean withTables, PrintWriter out) {
        StringJoiner line = new StringJoiner(", ", "Agent " + agent.getSource() + ": ", "");
        line.add(agent.getCapturing() ? "capturing" : "not capturing");
        if (agent.getCapturing()) {
            line.add(agent.getConnected() ? "connected" : "not connected")
                    .add(Wording.size(agent.getBufferBytes()) + " buffered");
        }
        if (agent.hasSourceLagMillis()) {
            line.add("read the source " + millis(agent.getSourceLagMillis()) + " ago");
        }
        out.println(line);
        if (withTables) {
            String settled = agent.getCapturing() ? "capturing" : "idle";
            grid(
                    "table",
                    agent.getTablesList().stream()
                            .map(table -> List.of(
                                    table.getName(),
                                    !table.getProblem().isEmpty()
                                            ? "stopped"
                                            : table.getLoading() ? "loading" : settled,
                                    ""))
                            .toList(),
                    out);
        }
    }

    private static void source(CollectorStatus.Source source, PrintWriter out) {
        StringJoiner line = new StringJoiner(", ", "Source " + source.getName() + ": ", "");
        line.add(source.getConnected() ? "connected" : "not connected");
        if (source.hasCurrentAsOf()) {
            line.add(
                    "current as of " + Micros.toInstant(source.getCurrentAsOf()).truncatedTo(ChronoUnit.SECONDS));
        }
        if (source.hasLagMillis()) {
            String parts = " (source " + millis(source.getSourceLagMillis()) + ", buffer "
                    + millis(source.getBufferLagMillis()) + ", warehouse " + millis(source.getWarehouseLagMillis())
                    + ")";
            line.add("lag " + millis(source.getLagMillis()) + (source.hasSourceLagMillis() ? parts : ""));
        }
        out.println(line);
        grid(
                "table",
                source.getTablesList().stream()
                        .map(table ->
                                List.of(table.getName(), state(table.getState().name()), detail(table)))
                        .toList(),
                out);
    }

    /** A stopped model is among the problems, in full. */
    private static String detail(CollectorStatus.Model model) {
        return StatusReport.hasProblem(model)
                ? ""
                : model.getDetail() + String.join("; ", StatusReport.setAside(model));
    }

    private static String detail(CollectorStatus.Table table) {
        String misfits = table.getMisfits() == 0 ? "" : Wording.count(table.getMisfits(), "misfit");
        return Stream.of(
                        table.getState() == CollectorStatus.Table.State.STATE_STOPPED ? "" : table.getDetail(), misfits)
                .filter(part -> !part.isEmpty())
                .collect(joining("; "));
    }

    private static void grid(String subject, List<List<String>> rows, PrintWriter out) {
        if (rows.isEmpty()) {
            return;
        }
        out.println();
        Grid grid = new Grid(
                out,
                Stream.of(subject, "state", "")
                        .map(name -> new Grid.Heading(name, false))
                        .toList());
        rows.forEach(row -> grid.add(
                row.stream().map(value -> value.lines().findFirst().orElse("")).toList()));
        grid.flush();
    }

    private static String millis(long millis) {
        return Wording.time(Duration.ofMillis(millis));
    }
}
