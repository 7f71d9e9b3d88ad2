package io.millrace.proto.batch;

import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;

/**
 * The entries of a payload of a range or of digests: each is a 32-bit length and a row. A row of digests has the
 * identity, the digest, then the key's cells.
 */
public final class Rows {
    private Rows() {}

    public static void write(RowBuffer payload, byte[] row, int offset, int length) {
        payload.cell(row, offset, length);
    }

    public static void forEach(RowBuffer payload, RowSink sink) {
        for (RowReader rows = new RowReader().reset(payload); rows.next(); ) {
            sink.row(rows.array(), rows.offset(), rows.length());
        }
    }
}
