package io.millrace.bench;

import java.util.Optional;
import picocli.CommandLine.Option;

/** What the command line asks of every scenario. */
final class Settings {
    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Rows in the table. Default: 1000000, or 10000000 in big-transaction and star.")
    Optional<Long> rows = Optional.empty();

    @Option(
            names = "--changes",
            paramLabel = "N",
            description = "Changes in the backlog, ten a transaction. Default: half the rows, or a fiftieth in star.")
    Optional<Long> changes = Optional.empty();

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each comparison. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "How long open-transaction lasts. Default: ${DEFAULT-VALUE}.")
    int minutes = 10;

    @Option(names = "--agent-java", paramLabel = "OPTIONS", description = "JVM options for the agent.")
    String agentJava = "";

    @Option(names = "--collector-java", paramLabel = "OPTIONS", description = "JVM options for the collector.")
    String collectorJava = "";

    @Option(
            names = "--profile",
            description = "Leave a flight recording of each service beside its logs. It slows them.")
    boolean profile;

    @Option(
            names = "--cold",
            description = "Skip the warm-up: new servers, and Millrace with no class loaded or compiled.")
    boolean cold;

    long tableRows() {
        return rows.orElse(1_000_000L);
    }

    Optional<String> problem() {
        return tableRows() > 0 && runs > 0 && minutes > 0
                ? Optional.empty()
                : Optional.of("Invalid --rows, --runs or --minutes: give 1 or more.");
    }
}
