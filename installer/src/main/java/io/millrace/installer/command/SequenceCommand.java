package io.millrace.installer.command;

import io.millrace.installer.service.Services;
import io.millrace.v1.Reservation;
import io.millrace.v1.ReserveRequest;
import io.millrace.v1.SequencesGrpc;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sequence", description = "Reserve surrogate keys for another loader, and print the first.")
final class SequenceCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "NAME", description = "The table that the keys are for.")
    String name = "";

    @Option(names = "--count", paramLabel = "N", description = "How many. Default: 1.")
    long count = 1;

    SequenceCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        try (Services services = millrace.services()) {
            Reservation keys = SequencesGrpc.newBlockingStub(services.collector())
                    .reserve(ReserveRequest.newBuilder()
                            .setName(name)
                            .setCount(count)
                            .build());
            millrace.console().say(Long.toString(keys.getFirst()));
            return Exit.DONE;
        }
    }
}
