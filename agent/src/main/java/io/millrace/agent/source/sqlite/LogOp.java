package io.millrace.agent.source.sqlite;

/** What a row of the log says. The codes are stored in triggers. */
enum LogOp {
    /** More values of the row before. */
    MORE(0),
    PUT(1),
    /** Holds only the key. */
    REMOVE(2),
    INSERT(3),
    DELETE(4),
    /** The new image of an update in a bag, which is one change with the {@link #DELETE} before it. */
    REPLACE(5),
    /** Only a place for a mark. */
    START(6);

    /** How many values a row of the log holds. */
    static final int WIDTH = 16;

    private static final LogOp[] ALL = values();

    final int code;

    LogOp(int code) {
        this.code = code;
    }

    static LogOp of(long code) {
        return ALL[(int) code];
    }

    boolean startsChange() {
        return this != MORE && this != REPLACE;
    }
}
