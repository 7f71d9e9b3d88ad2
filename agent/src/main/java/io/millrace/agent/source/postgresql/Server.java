package io.millrace.agent.source.postgresql;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The database that a connection leads to.
 *
 * @param identity differs in a restored dump or a cloned database, where object and transaction ids mean something
 *     else. A standby shares it with its primary
 */
record Server(String login, String database, boolean standby, String identity) {
    private static final int OLDEST_VERSION = 14;

    static Server of(Connection connection, SqlText sql) {
        return Sql.query(
                        connection,
                        sql.query("server"),
                        row -> new Server(
                                row.getString("login"),
                                row.getString("database"),
                                row.getBoolean("standby"),
                                (row.getBoolean("shows_identifier") ? identifier(connection) : "") + "/"
                                        + row.getLong("database_id")))
                .get(0);
    }

    /** An older server refuses one of the session's settings, which would otherwise be blamed on the url. */
    static UserException explain(UserException failure, Login login) {
        boolean tooOld = failure.getCause() instanceof SQLException cause
                && String.valueOf(cause.getMessage()).contains("idle_session_timeout");
        return tooOld
                ? new UserException(
                        "Cannot capture from " + login + ": the server is older than PostgreSQL " + OLDEST_VERSION
                                + ".",
                        "Upgrade the server.",
                        failure)
                : failure;
    }

    void requirePrimary() {
        if (standby) {
            throw UserException.passing(
                    "Cannot capture from database " + database + ": the server is a read-only standby.",
                    "Point the source's url at the primary.",
                    null);
        }
    }

    private static String identifier(Connection connection) {
        return Sql.query(
                        connection,
                        SqlText.TAG + "SELECT system_identifier FROM pg_control_system()",
                        row -> row.getString(1))
                .get(0);
    }
}
