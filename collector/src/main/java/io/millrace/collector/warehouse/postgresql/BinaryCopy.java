package io.millrace.collector.warehouse.postgresql;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowSink;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** The framing of binary COPY: a header, each row behind its count of cells, and a count of -1. */
final class BinaryCopy {
    private static final byte[] HEADER = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
    };
    private static final byte[] TRAILER = {-1, -1};

    private BinaryCopy() {}

    /** @param target a table and its columns, as SQL */
    static CopyIn start(Connection connection, String target, boolean frozen) throws SQLException {
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + target + " FROM STDIN (FORMAT binary, FREEZE " + frozen + ")");
        copy.writeToCopy(HEADER, 0, HEADER.length);
        return copy;
    }

    static void finish(CopyIn copy) throws SQLException {
        copy.writeToCopy(TRAILER, 0, TRAILER.length);
        copy.endCopy();
    }

    /** The server sends a message for each row, with the header at the start of the first. */
    static void read(Connection connection, String select, RowSink sink) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        CopyOut copy = driver.getCopyAPI().copyOut("COPY (" + select + ") TO STDOUT (FORMAT binary)");
        try {
            int start = HEADER.length;
            for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
                if (BigEndian.getShort(message, start) >= 0) {
                    sink.row(message, start + Short.BYTES, message.length - start - Short.BYTES);
                }
                start = 0;
            }
        } catch (RuntimeException e) {
            stop(driver, copy, e);
            throw e;
        }
    }

    /** The driver's own {@code cancelCopy} leaves unread rows in the way of the next statement. */
    private static void stop(PGConnection driver, CopyOut copy, RuntimeException reason) {
        try {
            driver.cancelQuery();
            while (copy.isActive()) {
                copy.readFromCopy();
            }
        } catch (SQLException cancelled) {
            reason.addSuppressed(cancelled);
        }
    }
}
