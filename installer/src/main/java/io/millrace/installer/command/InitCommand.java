package io.millrace.installer.command;

import io.millrace.installer.config.FirstConfig;
import io.millrace.proto.UserException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write agent.yaml and collector.yaml.")
final class InitCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(index = "0", paramLabel = "SOURCE", description = "A PostgreSQL URL, or the path of a SQLite file.")
    String source = "";

    @Parameters(index = "1", paramLabel = "WAREHOUSE", description = "A PostgreSQL URL, or the path of a DuckDB file.")
    String warehouse = "";

    @Option(names = "--name", paramLabel = "NAME", description = "The source's name. Default: that of its database.")
    Optional<String> name = Optional.empty();

    @Option(names = "--models", hidden = true)
    boolean models;

    InitCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        if (models) {
            throw new UserException(
                    "Cannot use --models: it is not available in this release.",
                    "Leave it out, and add models to collector.yaml by hand.");
        }
        Path folder = millrace.folder().path();
        List<String> files = FirstConfig.write(folder, source, warehouse, name);
        millrace.console()
                .say("Wrote " + String.join(", ", files) + " in " + folder
                        + ".\nRun `millrace sync` there to load the warehouse.");
        return Exit.DONE;
    }
}
