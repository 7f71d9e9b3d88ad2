package io.millrace.agent.source.postgresql;

import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Streams a query's rows, one in memory at a time. A row of a binary COPY is already a row of cells. */
final class BinaryCopy {
    private static final int HEADER = 19;

    /** How much a query gave. */
    record Volume(long rows, long bytes) {}

    private BinaryCopy() {}

    /** Each row has an array of its own, which the sink may keep or overwrite. */
    static Volume read(Connection connection, String query, RowSink sink) {
        return Sql.call(() -> {
            CopyOut copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut(SqlText.TAG + "COPY (" + query + ") TO STDOUT (FORMAT binary)");
            try {
                return drain(copy, sink);
            } finally {
                if (copy.isActive()) {
                    // The driver would make any later statement, a rollback too, wait for this one for ever.
                    connection.abort(Runnable::run);
                }
            }
        });
    }

    /** The server sends a message for each row: a count of its cells, then the cells. The last count is -1. */
    private static Volume drain(CopyOut copy, RowSink sink) throws SQLException {
        long rows = 0;
        long bytes = 0;
        int start = HEADER;
        for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
            if (BigEndian.getShort(message, start) >= 0) {
                sink.row(message, start + 2, message.length - start - 2);
                rows++;
                bytes += message.length - start;
            }
            start = 0;
        }
        return new Volume(rows, bytes);
    }
}
