package io.millrace.installer.command;

import io.millrace.installer.config.Folder;
import io.millrace.installer.console.Console;
import io.millrace.installer.console.QueryOutput;
import io.millrace.installer.console.Verdicts;
import io.millrace.installer.demo.Shop;
import io.millrace.installer.file.TemporaryFolder;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Tenure;
import io.millrace.v1.CollectorAdminGrpc;
import io.millrace.v1.QueryRequest;
import io.millrace.v1.VerifyRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Watch a busy SQLite shop flow into a DuckDB star schema.")
final class DemoCommand implements Callable<Integer> {
    private static final Duration OPENING_HOURS = Duration.ofSeconds(2);

    private final Millrace millrace;

    DemoCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        Console console = millrace.console();
        try (TemporaryFolder folder = TemporaryFolder.create("millrace-demo");
                Shop shop = Shop.open(folder.path());
                Services services = new Services(new Folder(folder.path(), Map.of()), console, millrace.shutdown())) {
            console.say("1. A shop keeps its customers and sales in SQLite. This is the whole of collector.yaml:\n");
            console.say(Shop.resource(Folder.COLLECTOR_FILE).indent(3));
            Services.Pipeline pipeline = services.runBoth(Tenure.LASTING);
            console.say(CatchUp.await(pipeline.agent(), console));

            console.say("\n2. The shop opens, and Millrace follows. Customers buy, and some move house.\n");
            console.say(shop.trade(OPENING_HOURS));
            CatchUp.await(pipeline.agent(), console);
            console.say("The warehouse has kept up.");

            CollectorAdminGrpc.CollectorAdminBlockingStub warehouse = CollectorAdminGrpc.newBlockingStub(
                    pipeline.collector().admin().get());
            console.say("\n3. The shop knows only where Ada lives now. Where did she live when she bought?\n");
            ask(warehouse, "ada.sql");

            console.say("\n4. A sale arrives before its customer does, so the customer is inferred.\n");
            shop.sellToNewcomer();
            CatchUp.await(pipeline.agent(), console);
            ask(warehouse, "newcomer.sql");
            console.say("\nThen she registers, and is filled in under the same key.\n");
            shop.registerNewcomer();
            CatchUp.await(pipeline.agent(), console);
            ask(warehouse, "newcomer.sql");

            console.say(
                    "\n5. The summary has spending by where people lived then. The shop can only say where they live now.\n");
            ask(warehouse, "cities.sql");

            console.say("\n6. Is the copy right?\n");
            boolean agrees = Verdicts.print(warehouse.verify(VerifyRequest.getDefaultInstance()), console)
                    .isEmpty();
            console.say("\nFor a database of your own: millrace init SOURCE WAREHOUSE, then millrace sync.");
            return Exit.of(agrees);
        }
    }

    private void ask(CollectorAdminGrpc.CollectorAdminBlockingStub warehouse, String question) {
        QueryOutput.table(
                warehouse.query(QueryRequest.newBuilder()
                        .setSql(Shop.resource(question))
                        .build()),
                millrace.console().out());
    }
}
