package io.millrace.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints each trial as it ends, and then the medians. */
final class Report {
    private final Map<String, List<Figures>> trials = new LinkedHashMap<>();

    Report(String title) {
        System.out.println("\n" + title);
    }

    void add(String contender, Figures figures) {
        List<Figures> own = trials.computeIfAbsent(contender, name -> new ArrayList<>());
        own.add(figures);
        System.out.printf(
                "  run %d, %s: %s a second, checksum agrees%n",
                own.size(), contender, Figure.RATE.format(figures.rate()));
    }

    void print() {
        System.out.println();
        printRow("median", trials.keySet().stream());
        for (Figure figure : Figure.values()) {
            List<Optional<Double>> medians =
                    trials.values().stream().map(runs -> median(runs, figure)).toList();
            if (medians.stream().anyMatch(Optional::isPresent)) {
                printRow(
                        figure.label,
                        medians.stream()
                                .map(median -> median.map(figure::format).orElse("-")));
            }
        }
        if (trials.containsKey(ReplicationContender.NAME)) {
            printRatio(trials.get(MillraceContender.NAME), trials.get(ReplicationContender.NAME));
        }
    }

    /** Compares within each run, since a machine's speed drifts. */
    private static void printRatio(List<Figures> ours, List<Figures> theirs) {
        List<Double> ratios = IntStream.range(0, ours.size())
                .mapToObj(run -> ours.get(run).rate() / theirs.get(run).rate())
                .toList();
        System.out.printf(
                Locale.ROOT,
                "  Millrace runs at %.2f times the rate of replication (runs from %.2f to %.2f).%n",
                Quantiles.median().compute(ratios),
                Collections.min(ratios),
                Collections.max(ratios));
    }

    private static Optional<Double> median(List<Figures> runs, Figure figure) {
        List<Double> values =
                runs.stream().flatMap(run -> run.find(figure).stream()).toList();
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(Quantiles.median().compute(values));
    }

    private static void printRow(String label, Stream<String> cells) {
        System.out.printf("  %-30s%s%n", label, cells.map("%13s"::formatted).collect(joining()));
    }
}
