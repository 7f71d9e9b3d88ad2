package io.millrace.proto.jdbc;

import java.sql.SQLException;
import java.util.Objects;

/** A statement failed. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String state;

    public DatabaseException(SQLException cause) {
        super(firstLine(cause), cause);
        this.state = Objects.requireNonNullElse(cause.getSQLState(), "");
    }

    /** The SQLSTATE, or empty. */
    public String state() {
        return state;
    }

    /** Later lines quote the statement or the row, which do not belong in a log. */
    static String firstLine(Throwable failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR|FATAL): ", "");
    }
}
