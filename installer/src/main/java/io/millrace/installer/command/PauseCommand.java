package io.millrace.installer.command;

import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.PauseRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Pauses or resumes loading. */
abstract class PauseCommand implements Callable<Integer> {
    @Command(name = "pause", description = "Stop loading, until resume. Changes wait in the agents' buffers.")
    static final class Pause extends PauseCommand {
        Pause(Millrace millrace) {
            super(millrace, true);
        }
    }

    @Command(name = "resume", description = "Go on loading after a pause.")
    static final class Resume extends PauseCommand {
        Resume(Millrace millrace) {
            super(millrace, false);
        }
    }

    private final Millrace millrace;
    private final boolean paused;

    @Parameters(paramLabel = "SOURCE", description = "Default: every source that the warehouse has.")
    List<String> sources = new ArrayList<>();

    private PauseCommand(Millrace millrace, boolean paused) {
        this.millrace = millrace;
        this.paused = paused;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            List<String> done = CollectorAdminGrpc.newBlockingStub(services.collector())
                    .pause(PauseRequest.newBuilder()
                            .addAllSources(sources)
                            .setPaused(paused)
                            .build())
                    .getSourcesList();
            millrace.console().say((paused ? "Paused" : "Resumed") + " loading of " + String.join(", ", done) + ".");
            return Exit.DONE;
        }
    }
}
