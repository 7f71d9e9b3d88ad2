package io.millrace.proto;

import io.millrace.proto.jdbc.DatabaseException;
import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. Its message gives the cause, then the fix, and never a secret. */
public final class UserException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean passing;

    public UserException(String problem, String fix) {
        this(problem, fix, null, false);
    }

    public UserException(String problem, String fix, @Nullable Throwable cause) {
        this(problem, fix, cause, false);
    }

    private UserException(String problem, String fix, @Nullable Throwable cause, boolean passing) {
        super(problem + "\n" + fix, cause);
        this.passing = passing;
    }

    /** A failure that may end by itself, such as a server that is down. A service waits it out. */
    public static UserException passing(String problem, String fix, @Nullable Throwable cause) {
        return new UserException(problem, fix, cause, true);
    }

    public boolean isPassing() {
        return passing;
    }

    /** What to tell a user about any failure. */
    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        boolean explained = failure instanceof UserException || failure instanceof DatabaseException;
        return explained && message != null ? message : failure.toString();
    }
}
