package io.millrace.installer.command;

import picocli.CommandLine.Command;
import java.util.concurrent.Callable;
import io.millrace.installer.service.Tenure;

@Command(name = "collector", description = "Receive changes from agents and load the warehouse.")
final class CollectorCommand implements Callable<Integer> {
    private final Millrace millrace;

    CollectorCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        return Serving.run(millrace, services -> "The collector is listening on " + services.runCollector(Tenure.LASTING).requireHere().address() + ".");
    }
}
