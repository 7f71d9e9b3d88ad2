package io.millrace.installer.command;

import io.millrace.installer.credentials.Credentials;
import io.millrace.proto.UserException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "revoke", description = "Withdraw an agent's credentials, at once and with every copy of them.")
final class RevokeCommand implements Callable<Integer> {
    private final Millrace millrace;

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The name that was enrolled.")
    String name = "";

    @Option(names = "--admin", description = "Withdraw admin.pem instead, and write a new one.")
    boolean admin;

    RevokeCommand(Millrace millrace) {
        this.millrace = millrace;
    }

    @Override
    public Integer call() {
        if (admin == !name.isEmpty()) {
            throw new UserException(
                    "Invalid command line: revoke takes a NAME or --admin.", "See `millrace revoke --help`.");
        }
        Credentials credentials = new Credentials(millrace.folder());
        if (admin) {
            credentials.revokeAdmin();
            millrace.console().say("Revoked every copy of " + Credentials.ADMIN_FILE + ", and wrote a new one.");
        } else {
            credentials.revoke(name);
            millrace.console()
                    .say("Revoked " + name + ". Its tables stay; `millrace enroll " + name
                            + "` writes new credentials.");
            if (millrace.folder().hasAgent()) {
                millrace.console().note("The agent in this folder needs no enrolment, and can still load.");
            }
        }
        return Exit.DONE;
    }
}
