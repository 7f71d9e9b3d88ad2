package io.millrace.agent.source.postgresql;

/** A recorded image does not fit its table as it is now. The message is a cause for a reload, and holds no value. */
final class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UndecodableException(String cause) {
        super(cause, null, false, false);
    }

    static UndecodableException otherColumns() {
        return new UndecodableException("a change was recorded when the table had other columns");
    }
}
