package io.millrace.installer.command;

import io.millrace.installer.console.Wording;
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

@Command(name = "install", description = "Add capture to the source's tables.")
final class InstallCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "TABLE", description = "Default: every table that agent.yaml selects.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--print", description = "Only show the SQL, for a DBA to run.")
    boolean print;

    InstallCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            InstallReply reply = AgentAdminGrpc.newBlockingStub(services.agent())
                    .install(InstallRequest.newBuilder()
                            .addAllTables(tables)
                            .setPrintOnly(print)
                            .build());
            millrace.console().say(print ? reply.getScript().stripTrailing() : outcome(reply.getTablesList()));
            return Exit.DONE;
        }
    }

    private static String outcome(List<String> tables) {
        return tables.isEmpty()
                ? "There was nothing to install."
                : "Capture is installed on " + Wording.count(tables.size(), "table") + ": " + String.join(", ", tables)
                        + ".";
    }
}
