package io.millrace.agent.source.postgresql;

import io.millrace.proto.row.RowBuffer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How much of the log has been handed over. Transactions commit in any order and the log reuses its pages, so only a
 * snapshot can say that.
 *
 * @param origin the database and the log's file, outside which the rest means nothing
 * @param settled the last snapshot whose changes are all consumed
 * @param sweep what a later step consumed that did not reach every page, or null
 */
record Position(
        UUID token, String origin, String settled, @Nullable Sweep sweep) {
    /** A snapshot in which no transaction is visible. */
    static final String NOTHING = "1:1:";

    /** The changes visible in a snapshot, from one page up to another, wrapping round the end of the log. */
    record Sweep(String snapshot, long firstPage, long nextPage) {

        /** One condition for each run of pages. */
        List<String> conditions() {
            List<String> runs = firstPage < nextPage
                    ? List.of(SqlText.pages(firstPage, nextPage))
                    : List.of(SqlText.pages(firstPage, Place.PAGES), SqlText.pages(0, nextPage));
            return runs.stream().map(run -> run + " AND " + visibleIn(snapshot)).toList();
        }
    }

    static String visibleIn(String snapshot) {
        return "pg_visible_in_snapshot(transaction_id, " + SqlText.literal(snapshot) + ")";
    }

    byte[] mark() {
        return new RowBuffer(16)
                .putLong(token.getMostSignificantBits())
                .putLong(token.getLeastSignificantBits())
                .toArray();
    }

    /** The same place under a new token. */
    Position renewed() {
        return new Position(UUID.randomUUID(), origin, settled, sweep);
    }
}
