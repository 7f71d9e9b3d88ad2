package io.millrace.installer.command;

import io.millrace.installer.console.Verdicts;
import io.millrace.installer.service.Running;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Tenure;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.VerifyRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Compare source and warehouse, value by value.")
final class VerifyCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "TABLE", description = "source.table, or a table that only one source has. Default: all.")
    List<String> tables = new ArrayList<>();

    VerifyCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            VerifyRequest request =
                    VerifyRequest.newBuilder().addAllTables(tables).build();
            return Exit.of(Verdicts.print(
                    CollectorAdminGrpc.newBlockingStub(
                                    collector(services).admin().get())
                            .verify(request),
                    millrace.console()));
        }
    }

    private Running collector(Services services) {
        if (!millrace.folder().hasAgent()) {
            return services.runCollector(Tenure.PASSING);
        }
        Services.Pipeline pipeline = services.runBoth(Tenure.PASSING);
        CatchUp.await(pipeline.agent(), millrace.console());
        return pipeline.collector();
    }
}
