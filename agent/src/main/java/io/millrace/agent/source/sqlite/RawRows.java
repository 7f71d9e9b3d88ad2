package io.millrace.agent.source.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.agent.source.sqlite.Value.Storage;
import io.millrace.proto.jdbc.Sql;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;
import org.sqlite.core.SafeStmtPtr;

/** A query's values as they are stored. JDBC's getters would box numbers, and replace bytes that are not UTF-8. */
final class RawRows implements AutoCloseable {
    private final Charset encoding;
    private final PreparedStatement statement;
    private final SafeStmtPtr pointer;
    private final ResultSet rows;

    RawRows(Connection connection, String sql, List<@Nullable Object> parameters) throws SQLException {
        encoding = Charset.forName(Sql.query(connection, "PRAGMA encoding", row -> row.getString(1))
                .get(0));
        statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        rows = statement.executeQuery();
        pointer = statement.unwrap(CoreStatement.class).pointer;
    }

    boolean next() throws SQLException {
        return rows.next();
    }

    /** Columns count from 0. */
    long integer(int column) throws SQLException {
        return rows.getLong(column + 1);
    }

    double real(int column) throws SQLException {
        return rows.getDouble(column + 1);
    }

    /** Copies {@code count} columns into {@code values}, and returns about how many bytes they hold. */
    long read(int firstColumn, int count, Value[] values, int firstValue) throws SQLException {
        return pointer.safeRunLong((database, handle) -> {
            long size = 0;
            for (int i = 0; i < count; i++) {
                read(database, handle, firstColumn + i, values[firstValue + i]);
                size += values[firstValue + i].size();
            }
            return size;
        });
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    private void read(DB database, long handle, int column, Value value) throws SQLException {
        switch (database.column_type(handle, column)) {
            case Codes.SQLITE_INTEGER -> {
                value.storage = Storage.INTEGER;
                value.integer = database.column_long(handle, column);
            }
            case Codes.SQLITE_FLOAT -> {
                value.storage = Storage.REAL;
                value.real = database.column_double(handle, column);
            }
            case Codes.SQLITE_TEXT -> {
                value.storage = Storage.TEXT;
                value.bytes = database.column_blob(handle, column);
                if (!encoding.equals(UTF_8)) {
                    transcode(value);
                }
            }
            case Codes.SQLITE_BLOB -> {
                value.storage = Storage.BLOB;
                value.bytes = database.column_blob(handle, column);
            }
            default -> value.storage = Storage.NULL;
        }
    }

    private void transcode(Value value) {
        try {
            value.bytes = encoding.newDecoder()
                    .decode(ByteBuffer.wrap(value.bytes))
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException e) {
            value.storage = Storage.BLOB;
        }
    }
}
