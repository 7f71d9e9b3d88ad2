package io.millrace.installer.command;

import io.grpc.StatusRuntimeException;
import io.millrace.installer.config.Folder;
import io.millrace.installer.config.Quantities;
import io.millrace.installer.console.StatusJson;
import io.millrace.installer.console.StatusReport;
import io.millrace.installer.console.StatusText;
import io.millrace.installer.service.Services;
import io.millrace.proto.UserException;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.AgentStatusRequest;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the state and lag of each source, table and model.")
final class StatusCommand implements Callable<Integer> {
    private static final Duration REFRESH = Duration.ofSeconds(2);

    private final Millrace millrace;

    @Option(names = "--json", description = "Print one line of JSON.")
    boolean json;

    @Option(names = "--watch", description = "Show it again every two seconds, until stopped.")
    boolean watch;

    @Option(
            names = "--max-lag",
            paramLabel = "TIME",
            description = "Exit with 1 if a source is further behind, such as 30s.")
    Optional<String> maxLag = Optional.empty();

    StatusCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        Optional<Duration> limit = maxLag.map(StatusCommand::limit);
        int status = show(limit);
        if (watch) {
            millrace.shutdown().expect();
            while (!millrace.console().out().checkError()
                    && !millrace.shutdown().await(REFRESH)) {
                try {
                    status = show(limit);
                } catch (StatusRuntimeException | UserException e) {
                    if (!millrace.shutdown().isRequested()) {
                        millrace.console().note(Failures.describe(e));
                    }
                }
            }
        }
        return status;
    }

    private int show(Optional<Duration> limit) {
        List<String> problems = new ArrayList<>();
        StatusReport report = ask(problems);
        problems.addAll(report.problems());
        limit.ifPresent(lag -> problems.addAll(report.lagging(lag)));
        if (json) {
            millrace.console().say(StatusJson.of(report, problems));
        } else {
            if (watch) {
                millrace.console().newScreen();
            }
            StatusText.print(report, problems, millrace.console().out());
        }
        return Exit.of(problems.isEmpty());
    }

    /** Lets go of the services each time, so that a watch keeps no other command waiting. */
    private StatusReport ask(List<String> problems) {
        Folder folder = millrace.folder();
        try (Services services = millrace.services()) {
            if (folder.hasAgent() && !folder.hasCollector()) {
                return new StatusReport(Optional.empty(), Optional.of(agent(services)));
            }
            Optional<CollectorStatus> collector = Optional.of(CollectorAdminGrpc.newBlockingStub(services.collector())
                    .status(CollectorStatusRequest.getDefaultInstance()));
            try {
                return new StatusReport(collector, folder.hasAgent() ? Optional.of(agent(services)) : Optional.empty());
            } catch (UserException e) {
                if (!e.isPassing()) {
                    throw e;
                }
                // A source that is down is a finding, and the warehouse's state is then all the more wanted.
                problems.add(UserException.describe(e));
                return new StatusReport(collector, Optional.empty());
            }
        }
    }

    private static AgentStatus agent(Services services) {
        return AgentAdminGrpc.newBlockingStub(services.agent()).status(AgentStatusRequest.getDefaultInstance());
    }

    private static Duration limit(String text) {
        try {
            return Quantities.duration(text);
        } catch (IllegalArgumentException e) {
            throw new UserException("Invalid --max-lag " + text + ".", String.valueOf(e.getMessage()));
        }
    }
}
