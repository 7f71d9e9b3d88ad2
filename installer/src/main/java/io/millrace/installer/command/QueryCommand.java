package io.millrace.installer.command;

import io.millrace.installer.console.QueryOutput;
import io.millrace.installer.service.Services;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.QueryPage;
import io.millrace.v1.QueryRequest;
import java.util.Iterator;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run a read-only query in the warehouse.")
final class QueryCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "SQL", description = "One statement, in quotes.")
    String sql = "";

    @Option(names = "--csv", description = "Print CSV, with a header.")
    boolean csv;

    QueryCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            Iterator<QueryPage> pages = CollectorAdminGrpc.newBlockingStub(services.collector())
                    .query(QueryRequest.newBuilder().setSql(sql).build());
            if (csv) {
                QueryOutput.csv(pages, millrace.console().out());
            } else {
                QueryOutput.table(pages, millrace.console().out());
            }
            return Exit.DONE;
        }
    }
}
