package io.millrace.agent.source.sqlite;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Step.Wanted;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.RowBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Gathers one table's rows of the log into changes. */
final class TableDecoder {
    private final Connection connection;
    private final Capture capture;
    private final Layout layout;
    private final @Nullable Wanted wanted;
    private final ChangeSink sink;
    private final RowEncoder encoder;
    private final Ranges ranges;
    private final Value[] values;
    private final int keyWidth;
    private final boolean reloadingBag;
    private final @Nullable Cursor cursor;
    private LogOp op = LogOp.START;
    private int filled;
    private int needed;
    private boolean unfit;

    /** A table that is not wanted is still checked for unfit keys, because its ranges are about to be read. */
    TableDecoder(Connection connection, Capture capture, @Nullable Wanted wanted, ChangeSink sink) {
        this.connection = connection;
        this.capture = capture;
        this.wanted = wanted;
        this.sink = sink;
        layout = capture.logged();
        encoder = new RowEncoder(layout);
        ranges = new Ranges(layout);
        values = Value.array(layout.fields().size());
        keyWidth = layout.key().size();
        ByteString reloadedTo = wanted == null || !layout.bag() ? null : wanted.cursor();
        reloadingBag = reloadedTo != null;
        cursor = reloadedTo == null ? null : Cursor.parse(reloadedTo);
    }

    Capture capture() {
        return capture;
    }

    /** Whether the table now holds a key that is not fit to be one. */
    boolean foundUnfitKey() {
        return unfit;
    }

    /** Takes the values of a row of the log, and returns about how many bytes they hold. */
    long take(LogOp rowOp, RawRows rows, int firstColumn, long change, long time) throws SQLException {
        if (rowOp != LogOp.MORE) {
            op = rowOp;
            filled = 0;
            needed = op == LogOp.REMOVE ? keyWidth : values.length;
        }
        int count = Math.min(LogOp.WIDTH, needed - filled);
        long bytes = rows.read(firstColumn, count, values, filled);
        filled += count;
        if (filled == needed && !isLeftToRanges()) {
            emit(change, time);
        }
        return bytes;
    }

    private boolean isLeftToRanges() {
        return reloadingBag && (cursor == null || ranges.isPast(connection, values, cursor.position()));
    }

    private void emit(long change, long time) {
        boolean fit = op == LogOp.REMOVE ? encoder.encodeKey(values) : encoder.encodeRow(values);
        if (!fit) {
            unfit |= op == LogOp.PUT && UnfitKeys.isStored(connection, layout, layout.position(values));
        } else if (wanted != null) {
            Op meaning = switch (op) {
                case PUT -> Op.PUT;
                case REMOVE -> Op.REMOVE;
                case DELETE -> Op.DELETE;
                default -> Op.INSERT;
            };
            RowBuffer row = encoder.row();
            sink.change(meaning, wanted.id(), change, change, time, row.array(), 0, row.size());
        }
    }
}
