package io.millrace.bench;

import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Scripts;
import java.sql.Connection;

/** The workload's table, or a copy of it. */
record Orders(Server server, String table) {
    static final int CHANGES_IN_A_TRANSACTION = 10;

    private static final int INSERTS_IN_A_TRANSACTION = 5;

    static Orders empty(Server server) {
        server.database().execute(Scripts.read(Orders.class, "table.sql"));
        return new Orders(server, "orders");
    }

    /** An empty table that can {@link #fill} and {@link #trade}. */
    static Orders source(Server server) {
        Orders orders = empty(server);
        server.database().execute(Scripts.read(Orders.class, "workload.sql"));
        return orders;
    }

    /** The id that the last transaction of a {@link #trade} inserts last. */
    static long newestAfter(long rows, long transactions) {
        return rows + transactions * INSERTS_IN_A_TRANSACTION;
    }

    /** Inserts ids 1 to {@code rows}, in one transaction. */
    void fill(long rows) {
        server.database().execute("CALL fill(" + rows + ")");
    }

    /** Runs small transactions, and returns the microseconds that a change took. No wait for the disk hides their cost. */
    double trade(long rows, long transactions) {
        return trade(server, "public", rows, transactions);
    }

    static double trade(Server server, String schema, long rows, long transactions) {
        return Sql.call(() -> {
            try (Connection connection = server.database().connect()) {
                Sql.update(connection, "SET synchronous_commit = off; SET search_path = " + schema);
                long began = System.nanoTime();
                Sql.update(connection, "CALL trade(" + rows + ", " + transactions + ")");
                return (System.nanoTime() - began) / 1e3 / (transactions * CHANGES_IN_A_TRANSACTION);
            }
        });
    }

    boolean has(long id) {
        return server.finds("SELECT FROM " + table + " WHERE order_id = " + id);
    }

    String checksum() {
        return server.database()
                .rows(Scripts.read(Orders.class, "checksum.sql").formatted(table))
                .get(0);
    }

    /** Vacuums this table alone: vacuuming Millrace's change log would do some of the agent's work off the clock. */
    void settle() throws InterruptedException {
        if (server.hasTable(table)) {
            server.execute("VACUUM (ANALYZE) " + table);
        }
        server.settle();
    }
}
