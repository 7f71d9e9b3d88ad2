package io.millrace.agent.source.sqlite;

import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Reads the log past a mark. Triggers cannot see transactions, so each change counts as one, with a time of its own. */
final class LogReader {
    private static final int ID = 0;
    private static final int NONCE = 1;
    private static final int AT = 2;
    private static final int CAPTURE = 3;
    private static final int OP = 4;
    private static final int VALUES = 5;
    private static final int BYTES_A_ROW = 40;
    private static final double JULIAN_DAY_OF_1970 = 2_440_587.5;

    private final Connection connection;
    private final ObjectNames names;
    private Mark mark;
    private long bytes;

    LogReader(Connection connection, ObjectNames names, Mark mark) {
        this.connection = connection;
        this.names = names;
        this.mark = mark;
    }

    Mark mark() {
        return mark;
    }

    long bytes() {
        return bytes;
    }

    /**
     * Reads whole changes, and returns whether it read the last.
     *
     * @param decoders by the number of a capture; null where changes are to be dropped
     */
    boolean read(LongFunction<@Nullable TableDecoder> decoders, long maxBytes) {
        String sql = "SELECT * FROM " + names.log() + " WHERE id > ? ORDER BY id";
        return Sql.call(() -> {
            try (RawRows rows = new RawRows(connection, sql, List.of(mark.id()))) {
                return read(rows, decoders, Math.max(1, maxBytes));
            }
        });
    }

    private boolean read(RawRows rows, LongFunction<@Nullable TableDecoder> decoders, long maxBytes)
            throws SQLException {
        long id = mark.id();
        long nonce = mark.nonce();
        long time = mark.time();
        long change = id;
        long read = 0;
        boolean more = rows.next();
        for (; more; more = rows.next()) {
            LogOp op = LogOp.of(rows.integer(OP));
            if (op.startsChange() && read >= maxBytes) {
                break;
            }
            id = rows.integer(ID);
            nonce = rows.integer(NONCE);
            if (op.startsChange()) {
                change = id;
                time = Math.max(time + 1, micros(rows.real(AT)));
            }
            TableDecoder decoder = decoders.apply(rows.integer(CAPTURE));
            read += BYTES_A_ROW + (decoder == null ? 0 : decoder.take(op, rows, VALUES, change, time));
        }
        mark = new Mark(id, nonce, time);
        bytes += read;
        return !more;
    }

    /** SQLite's clock counts milliseconds. */
    private static long micros(double julianDay) {
        return Math.round((julianDay - JULIAN_DAY_OF_1970) * 86_400_000) * 1000;
    }
}
