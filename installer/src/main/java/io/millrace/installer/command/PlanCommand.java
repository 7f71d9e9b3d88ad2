package io.millrace.installer.command;

import io.millrace.installer.console.PlanText;
import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.PlanRequest;
import io.millrace.v1.PlanStep;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "plan", description = "Show what collector.yaml, as it now is, would change in the warehouse.")
final class PlanCommand implements Callable<Integer> {
    private final Millrace millrace;

    PlanCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            List<PlanStep> steps = CollectorAdminGrpc.newBlockingStub(services.collector())
                    .plan(PlanRequest.getDefaultInstance())
                    .getStepsList();
            PlanText.print(steps, millrace.console());
            boolean invalid = steps.stream().anyMatch(step -> step.getAction() == PlanStep.Action.ACTION_INVALID);
            return invalid ? Exit.COULD_NOT_RUN : Exit.DONE;
        }
    }
}
