package io.millrace.agent.source;

import io.millrace.proto.batch.Op;

/** Takes a step's changes, in any order. */
public interface ChangeSink {
    /**
     * One image or state of a row, whose bytes are valid only during the call. An equal value has equal cells here and in
     * a range. A keyed table uses either INSERT and DELETE or PUT and REMOVE; a bag uses INSERT and DELETE.
     *
     * @param transaction the same for all changes of one transaction, and for no other since the last restart. A source that cannot
     *     tell transactions apart gives each change its own
     * @param ordinal rises from each transaction's changes of a key to the next transaction's; of PUT and REMOVE, the
     *     highest is the last word
     * @param time by the source's clock, in microseconds since 1970
     */
    void change(Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length);

    /** Only some of a transaction was recorded, so none of it may count. Every fingerprint has changed. */
    default void incomplete(long transaction) {}

    /** A change to the table could not be recorded or decoded, so the table must be reloaded. */
    void lost(int table, String cause);
}
