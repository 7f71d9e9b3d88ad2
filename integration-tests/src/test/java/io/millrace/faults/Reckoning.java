package io.millrace.faults;

import io.millrace.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what the warehouse has lost, duplicated or made up of a {@link Bank}: in rows, in facts and in versions. */
final class Reckoning {
    static final Map<String, String> COLUMNS = Map.of(
            "pgbench_accounts", "aid, bid, abalance",
            "pgbench_tellers", "tid, bid, tbalance",
            "pgbench_branches", "bid, bbalance",
            "pgbench_history", "tid, bid, aid, delta, mtime");

    private final TestDatabase source;
    private final TestDatabase warehouse;
    private final Bank bank;
    private final long recordedSince;

    /** Every balance after the one numbered {@code recordedSince} must have its version. */
    Reckoning(TestDatabase source, TestDatabase warehouse, Bank bank, long recordedSince) {
        this.source = source;
        this.warehouse = warehouse;
        this.bank = bank;
        this.recordedSince = recordedSince;
    }

    /** For each table of the warehouse. */
    Map<String, Tally> tallies() {
        Map<String, Tally> tallies = new TreeMap<>();
        COLUMNS.keySet().forEach(table -> tallies.put(table, rows(table, "shop." + table)));
        tallies.put("fact_transfer", rows("pgbench_history", "dw.fact_transfer"));
        tallies.put(
                "pgbench_branches__history", versions("branch", "shop.pgbench_branches__history", "bid", "bbalance"));
        tallies.put("dim_teller", versions("teller", "dw.dim_teller", "tid", "tbalance"));
        return tallies;
    }

    private Tally rows(String table, String copy) {
        String select = "SELECT " + COLUMNS.get(table) + " FROM ";
        return Tally.of(source.rows(select + table), warehouse.rows(select + copy));
    }

    /** The versions are the committed balances, in order, from some moment before recording was seen to have begun. */
    private Tally versions(String kind, String table, String key, String balance) {
        Tally total = Tally.EXACT;
        for (String id : source.rows("SELECT DISTINCT id FROM witness.balances WHERE kind = '" + kind + "'")) {
            List<String> versions = warehouse.rows(
                    "SELECT %s FROM %s WHERE %s = %s ORDER BY valid_from".formatted(balance, table, key, id));
            List<String> all = bank.balances(kind, id, 0);
            int count = Math.max(
                    versions.size(), bank.balances(kind, id, recordedSince).size() + 1);
            List<String> expected = all.subList(Math.max(0, all.size() - count), all.size());
            Tally tally = Tally.of(expected, versions);
            boolean misordered = tally.equals(Tally.EXACT) && !expected.equals(versions);
            total = total.plus(misordered ? new Tally(0, 0, 1) : tally);
        }
        return total;
    }
}
