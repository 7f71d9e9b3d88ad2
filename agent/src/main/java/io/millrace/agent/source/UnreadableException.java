package io.millrace.agent.source;

import io.millrace.proto.UserException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.shape.TableName;

/** One table's rows cannot be read until a user mends something. Its step is spoiled, but other tables can go on. */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient TableName table;
    private final UserException reason;

    public UnreadableException(TableName table, UserException reason) {
        super(reason.getMessage(), reason);
        this.table = table;
        this.reason = reason;
    }

    /** The key names the row, as in {@code id=7}, and is empty in a table that has none. */
    public static UnreadableException rowTooLarge(TableName table, String key) {
        return new UnreadableException(
                table,
                new UserException(
                        "Cannot capture %s of %s: it is larger than the limit of %s MB."
                                .formatted(
                                        key.isEmpty() ? "a row" : "the row " + key,
                                        table,
                                        Payloads.MAX_ROW_BYTES >> 20),
                        "Shrink or delete that row, or set capture: none for the table."));
    }

    public TableName table() {
        return table;
    }

    public UserException reason() {
        return reason;
    }
}
