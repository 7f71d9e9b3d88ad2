package io.millrace.installer.command;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words the failure of a command. */
final class Failures {
    private static final Set<Status.Code> EXPLAINED = Set.of(
            Status.Code.FAILED_PRECONDITION,
            Status.Code.ABORTED,
            Status.Code.UNAVAILABLE,
            Status.Code.UNAUTHENTICATED,
            Status.Code.PERMISSION_DENIED);

    private Failures() {}

    static String describe(Throwable failure) {
        if (failure instanceof StatusRuntimeException call) {
            String description = call.getStatus().getDescription();
            if (description != null && EXPLAINED.contains(call.getStatus().getCode())) {
                return description;
            }
            if (call.getStatus().getCode() == Status.Code.CANCELLED) {
                return "Cannot finish: the service stopped.\nSee its log, and run the command again.";
            }
        }
        if (failure instanceof UserException || failure instanceof DatabaseException) {
            return UserException.describe(failure);
        }
        if (failure instanceof OutOfMemoryError) {
            return "Cannot go on: out of memory.\nAllow more, such as MILLRACE_JAVA_OPTS=-Xmx4g.";
        }
        return "Cannot go on: " + failure + "\nRun it again with --debug to see where.";
    }

    /** An argument may be a URL with a password in it. */
    static String usage(ParameterException mistake) {
        String problem = String.valueOf(mistake.getMessage())
                .replaceAll("://\\S*@", "://")
                .replaceAll("(?i)(password=)[^&;']*", "$1...");
        String hint = "";
        if (mistake instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String typed = unmatched.getUnmatched().get(0);
            var command = mistake.getCommandLine().getCommandSpec();
            hint = Nearest.hint(
                    typed,
                    typed.startsWith("-")
                            ? command.optionsMap().keySet()
                            : command.subcommands().keySet());
        }
        return "Invalid command line: " + StringUtils.uncapitalize(problem) + "\n" + hint + "See `"
                + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help`.";
    }
}
