package io.millrace.installer.command;

import io.millrace.installer.service.Services;
import io.millrace.v1.AgentAdminGrpc;
import io.millrace.v1.InstallReply;
import io.millrace.v1.InstallRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "uninstall", description = "Remove capture from the source. The warehouse is kept.")
final class UninstallCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "TABLE", description = "Default: everything that Millrace added to the source.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--print", description = "Only show the SQL, for a DBA to run.")
    boolean print;

    UninstallCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            InstallReply reply = AgentAdminGrpc.newBlockingStub(services.agent())
                    .uninstall(InstallRequest.newBuilder()
                            .addAllTables(tables)
                            .setPrintOnly(print)
                            .build());
            millrace.console().say(print ? reply.getScript().stripTrailing() : outcome(reply.getTablesList()));
            return Exit.DONE;
        }
    }

    private String outcome(List<String> removed) {
        if (tables.isEmpty()) {
            return "Capture is removed from the source.";
        }
        return "Capture is removed from " + String.join(", ", removed.isEmpty() ? tables : removed)
                + ".\nThe agent installs it again on any table that agent.yaml still selects.";
    }
}
