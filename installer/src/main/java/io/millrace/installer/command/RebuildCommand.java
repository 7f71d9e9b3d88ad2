package io.millrace.installer.command;

import io.millrace.installer.console.Console;
import io.millrace.installer.console.Wording;
import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.RebuildRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rebuild",
        description = "Recompute models as they are now written, keeping the key of every version that remains.")
final class RebuildCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "MODEL", arity = "1..*", description = "A name under models in collector.yaml.")
    List<String> models = new ArrayList<>();

    RebuildCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        Console console = millrace.console();
        try (Services services = millrace.services()) {
            CollectorAdminGrpc.CollectorAdminBlockingStub collector =
                    CollectorAdminGrpc.newBlockingStub(services.collector());
            collector
                    .rebuild(RebuildRequest.newBuilder().addAllModels(models).build())
                    .getModelsList()
                    .forEach(model -> console.say(
                            "Rebuilt " + model.getName() + ": " + Wording.count(model.getRows(), "row") + "."));
            return CatchUp.report(collector, console);
        }
    }
}
