package io.millrace.bench;

import io.millrace.testing.Scripts;

/**
 * A table that each contender carries before its trial. A JVM goes on starting for its first seconds of work, and
 * a new server has yet to touch its memory and make its WAL files.
 */
final class WarmUp {
    static final String SCHEMA = "warm_up";

    private static final int ROWS = 1_000_000;
    private static final int TRANSACTIONS = 10_000;

    private WarmUp() {}

    static void create(Server server) {
        server.database()
                .execute(String.join(
                        ";\n",
                        "CREATE SCHEMA " + SCHEMA + "; SET search_path = " + SCHEMA,
                        Scripts.read(Orders.class, "table.sql"),
                        Scripts.read(Orders.class, "workload.sql")));
    }

    static void fill(Server source) {
        source.database().execute("SET search_path = " + SCHEMA + "; CALL fill(" + ROWS + ")");
    }

    static void trade(Server source) {
        Orders.trade(source, SCHEMA, ROWS, TRANSACTIONS);
    }

    static boolean hasTraded(Orders copy) {
        return copy.has(Orders.newestAfter(ROWS, TRANSACTIONS));
    }

    /** Empties the copy, so that the trial gets the buffers that this has touched, as on a server that is in use. */
    static void end(Orders copy) throws InterruptedException {
        copy.server().execute("TRUNCATE " + copy.table());
        copy.server().settle();
    }
}
