package io.millrace.installer.command;

import io.millrace.installer.console.Verdicts;
import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.TableVerdict;
import io.millrace.v1.VerifyRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Compare source and warehouse, value by value.")
final class VerifyCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "TABLE", description = "source.table, or a table that only one source has. Default: all.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--repair", description = "Reload the tables that differ, and compare them again.")
    boolean repair;

    VerifyCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            CollectorAdminGrpc.CollectorAdminBlockingStub collector = CatchUp.collector(millrace, services);
            List<TableVerdict> wrong = verify(collector, tables);
            List<String> differing = wrong.stream()
                    .filter(verdict -> verdict.getProblem().isEmpty())
                    .map(TableVerdict::getTable)
                    .toList();
            if (differing.isEmpty()) {
                return Exit.of(wrong.isEmpty());
            }
            if (!repair) {
                millrace.console().note("`millrace verify --repair` mends the differences.");
                return Exit.FOUND_WRONG;
            }
            ResyncCommand.reload(collector, differing, "verify found differences", millrace.console());
            return Exit.of(verify(collector, differing).isEmpty() && differing.size() == wrong.size());
        }
    }

    private List<TableVerdict> verify(CollectorAdminGrpc.CollectorAdminBlockingStub collector, List<String> names) {
        return Verdicts.print(
                collector.verify(VerifyRequest.newBuilder().addAllTables(names).build()), millrace.console());
    }
}
