package io.millrace.installer.command;

import io.millrace.installer.service.Tenure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "collector", description = "Receive changes from agents and load the warehouse.")
final class CollectorCommand implements Callable<Integer> {
    private final Millrace millrace;

    CollectorCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        return Serving.run(
                millrace,
                services -> "The collector is listening on "
                        + services.runCollector(Tenure.LASTING).requireHere().address() + ".",
                () -> {});
    }
}
