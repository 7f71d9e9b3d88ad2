package io.millrace.installer.command;

import io.millrace.installer.console.Console;
import io.millrace.installer.console.Verdicts;
import io.millrace.installer.console.Wording;
import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.ResyncRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resync", description = "Reload tables, keeping their history and keys.")
final class ResyncCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(
            paramLabel = "TABLE",
            arity = "1..*",
            description = "source.table, or a table that only one source has.")
    List<String> tables = new ArrayList<>();

    ResyncCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            return Exit.of(
                    reload(CatchUp.collector(millrace, services), tables, "resync was asked for", millrace.console()));
        }
    }

    /** Returns whether every table was reloaded. */
    static boolean reload(
            CollectorAdminGrpc.CollectorAdminBlockingStub collector,
            List<String> tables,
            String cause,
            Console console) {
        console.note("Reloading " + Wording.count(tables.size(), "table")
                + ". If this command is stopped, the reload goes on.");
        return Verdicts.printReloads(
                collector.resync(ResyncRequest.newBuilder()
                        .addAllTables(tables)
                        .setCause(cause)
                        .build()),
                console);
    }
}
