package io.millrace.installer.command;

import com.google.common.base.Stopwatch;
import io.millrace.installer.console.Console;
import io.millrace.installer.console.Progress;
import io.millrace.installer.console.StatusReport;
import io.millrace.installer.service.Running;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Tenure;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.AgentStatus;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.SyncRequest;
import java.util.Iterator;
import java.util.Optional;

/** Waits, showing progress, until the warehouse holds all that the source has committed. */
final class CatchUp {
    private CatchUp() {}

    /** Returns a line that says what it took. */
    static String await(Running agent, Console console) {
        Progress progress = new Progress(console, agent.here());
        Stopwatch elapsed = Stopwatch.createStarted();
        Iterator<AgentStatus> reports =
                AgentAdminGrpc.newBlockingStub(agent.admin().get()).sync(SyncRequest.getDefaultInstance());
        while (reports.hasNext()) {
            progress.update(reports.next(), elapsed.elapsed());
        }
        return progress.outcome(elapsed.elapsed());
    }

    /** The folder's collector, able to ask agents for their tables. The folder's own agent, if any, has caught up. */
    static CollectorAdminGrpc.CollectorAdminBlockingStub collector(Millrace millrace, Services services) {
        if (!millrace.folder().hasAgent()) {
            return CollectorAdminGrpc.newBlockingStub(
                    services.runCollector(Tenure.PASSING).admin().get());
        }
        Services.Pipeline pipeline = services.runBoth(Tenure.PASSING);
        await(pipeline.agent(), millrace.console());
        return CollectorAdminGrpc.newBlockingStub(pipeline.collector().admin().get());
    }

    /** Catches up, then says what the collector has to report. Returns the exit status. */
    static int andReport(Services.Pipeline pipeline, Console console) {
        console.say(await(pipeline.agent(), console));
        return report(
                CollectorAdminGrpc.newBlockingStub(pipeline.collector().admin().get()), console);
    }

    /** Says what the collector has to report, and returns the exit status. */
    static int report(CollectorAdminGrpc.CollectorAdminBlockingStub collector, Console console) {
        CollectorStatus status = collector.status(CollectorStatusRequest.getDefaultInstance());
        StatusReport report = new StatusReport(Optional.of(status), Optional.empty());
        report.remarks().forEach(console::note);
        report.problems().forEach(console::note);
        boolean invalid = status.getModelsList().stream()
                .anyMatch(model -> model.getState() == CollectorStatus.Model.State.STATE_INVALID);
        return invalid ? Exit.COULD_NOT_RUN : Exit.of(report.problems().isEmpty());
    }
}
