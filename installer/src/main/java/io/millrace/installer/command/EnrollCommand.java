package io.millrace.installer.command;

import io.millrace.installer.config.Folder;
import io.millrace.installer.config.SourceName;
import io.millrace.installer.credentials.Credentials;
import io.millrace.proto.UserException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "enroll", description = "Write NAME.pem, the credentials of one source's agent.")
final class EnrollCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "NAME", description = "The name in that agent's agent.yaml.")
    String name = "";

    EnrollCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        Folder folder = millrace.folder();
        if (folder.hasAgent() || !Files.isDirectory(folder.path())) {
            folder.require(Folder.COLLECTOR_FILE);
        }
        try {
            SourceName.check(name, folder.modelSchema());
        } catch (IllegalArgumentException e) {
            throw new UserException("Invalid name " + name + ".", String.valueOf(e.getMessage()));
        }
        Path file = new Credentials(folder).enroll(name);
        millrace.console().say("Wrote " + file + ". Copy it to the agent's folder, and keep it secret.");
        return Exit.DONE;
    }
}
