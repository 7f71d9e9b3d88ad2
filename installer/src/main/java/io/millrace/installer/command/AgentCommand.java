package io.millrace.installer.command;

import io.millrace.installer.config.Folder;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Tenure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "agent", description = "Capture a source's changes and send them to the collector.")
final class AgentCommand implements Callable<Integer> {
    private static final long USUAL_HEAP_BYTES = 96 << 20;

    private final Millrace millrace;

    @Option(names = "--once", description = "End when the warehouse holds all that was committed before now.")
    boolean once;

    AgentCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        if (!once) {
            return Serving.run(
                    millrace,
                    services -> "The agent is running. Its admin service listens on "
                            + services.runAgent(Tenure.LASTING).requireHere().address() + ".",
                    AgentCommand::trimHeap);
        }
        Folder folder = millrace.folder();
        try (Services services = millrace.services()) {
            if (folder.hasCollector() && folder.agent().collectors().isEmpty()) {
                return CatchUp.andReport(services.runBoth(Tenure.PASSING), millrace.console());
            }
            millrace.console().say(CatchUp.await(services.runAgent(Tenure.PASSING), millrace.console()));
            return Exit.DONE;
        }
    }

    /** The heap shrinks only at a full collection, which a quiet agent may not reach for days after one huge row. */
    private static void trimHeap() {
        if (Runtime.getRuntime().totalMemory() > USUAL_HEAP_BYTES) {
            System.gc();
        }
    }
}
