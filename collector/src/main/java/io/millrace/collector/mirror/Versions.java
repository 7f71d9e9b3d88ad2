package io.millrace.collector.mirror;

import io.millrace.proto.row.RowBuffer;

/** Takes the committed versions of one key after another, each key's in order. */
interface Versions {
    /** How a version came about. */
    enum Turn {
        INSERT,
        UPDATE,
        DELETE,
        /** The row is now this, which it may have been already. */
        PUT,
        /** There is now no row, and there may have been none. */
        REMOVE;

        boolean isGone() {
            return this == DELETE || this == REMOVE;
        }
    }

    /** The key's versions are real only if it had no row before them. Either way it ends as it began. */
    void doubt();

    /** The row is valid only during the call. */
    void add(Turn turn, RowBuffer row, long time);

    void endKey();
}
