package io.millrace.bench;

import io.millrace.testing.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command. To add a scenario, implement {@link Scenario} and list it here. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        exitCodeOnExecutionException = 2,
        description = "Measure Millrace beside PostgreSQL's logical replication, and check both results.",
        footer = {
            "",
            "MILLRACE_JAVA_OPTS reaches both services.",
            "Their logs and recordings stay in integration-tests/target/bench.",
            "Read a recording with: jfr print --events ExecutionSample FILE",
            "Exit status: 0 done; 1 a wrong result or too much memory; 2 could not run."
        })
public final class Benchmark implements Callable<Integer> {
    private static final List<Scenario> SCENARIOS =
            List.of(new FirstLoad(), new Backlog(), new BigTransaction(), new Star(), new OpenTransaction());

    @Spec
    CommandSpec command;

    @Mixin
    Settings settings;

    @Parameters(
            paramLabel = "SCENARIO",
            description = "first-load, backlog, big-transaction, star or open-transaction. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        Programs.endChildrenAtExit();
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Scenario> chosen =
                names.isEmpty() ? SCENARIOS : names.stream().map(this::scenario).toList();
        for (Scenario scenario : chosen) {
            settings.problem().or(() -> scenario.problem(settings)).ifPresent(problem -> {
                throw new ParameterException(command.commandLine(), problem);
            });
        }
        System.out.printf(
                "%d cores, Java %s. Each trial has two new PostgreSQL servers, with %s.%n",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version().feature(),
                String.join(" and ", Server.SETTINGS));
        try {
            for (Scenario scenario : chosen) {
                scenario.run(settings);
            }
            return 0;
        } catch (Miss miss) {
            System.err.println(miss.getMessage());
            return 1;
        } catch (AssertionError failure) {
            System.err.println("Cannot finish, because a service failed. " + failure.getMessage());
            return 2;
        }
    }

    private Scenario scenario(String name) {
        return SCENARIOS.stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(command.commandLine(), "Invalid scenario: " + name + "."));
    }
}
