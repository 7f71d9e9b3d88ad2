package io.millrace.proto;

import io.millrace.proto.batch.Sealed;
import io.millrace.proto.jdbc.DatabaseException;
import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. Its message gives the cause, then the fix, and never a secret. */
public final class UserException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean passing;

    public UserException(String problem, String fix) {
        this(problem, fix, null);
    }

    public UserException(String problem, String fix, @Nullable Throwable cause) {
        this(problem + "\n" + fix, cause, false);
    }

    private UserException(String message, @Nullable Throwable cause, boolean passing) {
        super(message, cause);
        this.passing = passing;
    }

    /** A failure that may end by itself, such as a server that is down. A service waits it out. */
    public static UserException passing(String problem, String fix, @Nullable Throwable cause) {
        return new UserException(problem + "\n" + fix, cause, true);
    }

    /** A failure that another process has already explained. */
    public static UserException relayed(String message, boolean passing) {
        return new UserException(message, null, passing);
    }

    /** Any failure that a service's loop outlives, as one that can be reported and thrown again. */
    public static RuntimeException of(Throwable failure) {
        return failure instanceof RuntimeException unchecked
                ? unchecked
                : new UserException(
                        "Cannot go on: " + failure,
                        "If rows are very large, allow more memory, as in MILLRACE_JAVA_OPTS=-Xmx2g.",
                        failure);
    }

    public boolean isPassing() {
        return passing;
    }

    /** What to tell a user about any failure. */
    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        boolean explained = failure instanceof UserException
                || failure instanceof DatabaseException
                || failure instanceof Sealed.DamagedException;
        return explained && message != null ? message : failure.toString();
    }
}
