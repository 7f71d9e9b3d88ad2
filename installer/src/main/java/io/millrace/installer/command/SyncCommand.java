package io.millrace.installer.command;

import io.grpc.StatusRuntimeException;
import io.millrace.installer.console.Logs;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Tenure;
import io.millrace.proto.UserException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "sync", description = "Bring the warehouse up to date, with no set-up.")
final class SyncCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Option(names = "--follow", description = "Keep it up to date until stopped.")
    boolean follow;

    SyncCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            if (!follow) {
                return CatchUp.andReport(services.runBoth(Tenure.PASSING), millrace.console());
            }
            millrace.shutdown().expect();
            Services.Pipeline pipeline = services.runBoth(Tenure.LASTING);
            if (!pipeline.collector().here()) {
                pipeline.agent().requireHere();
            }
            catchUp(pipeline);
            Logs.narrate();
            millrace.console().note("Following changes. Stop with Ctrl-C.");
            millrace.shutdown().await();
            return Exit.DONE;
        }
    }

    /** The services retry whatever stops the first catch-up, so it does not end the command. */
    private void catchUp(Services.Pipeline pipeline) {
        try {
            CatchUp.andReport(pipeline, millrace.console());
        } catch (StatusRuntimeException | UserException e) {
            if (millrace.shutdown().isRequested()) {
                throw e;
            }
            millrace.console().note(Failures.describe(e));
        }
    }
}
