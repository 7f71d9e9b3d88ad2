package io.millrace.proto.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs statements on a connection, and throws {@link DatabaseException} when one fails. */
public final class Sql {
    /** Makes a value from the current row. */
    @FunctionalInterface
    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Any use of a driver. */
    @FunctionalInterface
    public interface Call<T> {
        T call() throws SQLException;
    }

    /** Any use of a driver that has no result. */
    @FunctionalInterface
    public interface Action {
        void run() throws SQLException;
    }

    private Sql() {}

    /** Quotes a name as standard SQL does. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static <T> T call(Call<T> call) {
        try {
            return call.call();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    public static void run(Action action) {
        try {
            action.run();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    /** Returns the number of rows changed. Without parameters the text is sent as it is, question marks and all. */
    public static long update(Connection connection, String sql, @Nullable Object... parameters) {
        return call(() -> {
            try (Statement statement = execute(connection, sql, parameters)) {
                return (long) Math.max(0, statement.getUpdateCount());
            }
        });
    }

    public static <T> List<T> query(
            Connection connection, String sql, Mapper<T> mapper, @Nullable Object... parameters) {
        return call(() -> {
            try (Statement statement = execute(connection, sql, parameters);
                    ResultSet rows = statement.getResultSet()) {
                List<T> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(mapper.map(rows));
                }
                return values;
            }
        });
    }

    private static Statement execute(Connection connection, String sql, @Nullable Object[] parameters)
            throws SQLException {
        Statement statement = parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            if (parameters.length > 0 && statement instanceof PreparedStatement prepared) {
                for (int i = 0; i < parameters.length; i++) {
                    prepared.setObject(i + 1, parameters[i]);
                }
                prepared.execute();
            } else {
                statement.execute(sql);
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }
}
