package io.millrace.installer.command;

import com.google.common.base.Stopwatch;
import io.millrace.installer.console.Console;
import io.millrace.installer.console.Progress;
import io.millrace.installer.console.StatusReport;
import io.millrace.installer.console.Wording;
import io.millrace.installer.service.Running;
import io.millrace.installer.service.Services;
import io.millrace.proto.UserException;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.SyncRequest;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;

/** Waits, showing progress, until the warehouse holds all that the source has committed. */
final class CatchUp {
    private static final Duration LONGEST_DISCONNECTION = Duration.ofSeconds(15);

    private CatchUp() {}

    /** Returns a line that says what it took. */
    static String await(Running agent, Console console) {
        Progress progress = new Progress(console, agent.here());
        Stopwatch elapsed = Stopwatch.createStarted();
        Stopwatch disconnected = Stopwatch.createStarted();
        Iterator<AgentStatus> reports =
                AgentAdminGrpc.newBlockingStub(agent.admin().get()).sync(SyncRequest.getDefaultInstance());
        while (reports.hasNext()) {
            AgentStatus status = reports.next();
            progress.update(status, elapsed.elapsed());
            if (status.getConnected()) {
                disconnected.reset().start();
            } else if (disconnected.elapsed().compareTo(LONGEST_DISCONNECTION) > 0) {
                throw new UserException(
                        "Cannot finish: the agent has had no collector for " + LONGEST_DISCONNECTION.toSeconds()
                                + " seconds. Changes wait in its buffer.",
                        status.getProblem().isEmpty()
                                ? "Start the collector, and check collector in agent.yaml."
                                : status.getProblem());
            }
        }
        return "The warehouse is current: " + progress.total() + " in " + Wording.time(elapsed.elapsed()) + ".";
    }

    /** Catches up, then says what the collector has to report. Returns the exit status. */
    static int andReport(Services.Pipeline pipeline, Console console) {
        console.say(await(pipeline.agent(), console));
        CollectorStatus status = CollectorAdminGrpc.newBlockingStub(
                        pipeline.collector().admin().get())
                .status(CollectorStatusRequest.getDefaultInstance());
        StatusReport report = new StatusReport(Optional.of(status), Optional.empty());
        report.remarks().forEach(console::note);
        report.problems().forEach(console::note);
        return Exit.of(report.problems().isEmpty());
    }
}
