package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds and remembers tables with a key that cells cannot stand for: NULL, a misfit, or one spelling of several. Such a
 * table is a bag from then on. Installing its new triggers records that in the file.
 */
final class UnfitKeys {
    private static final System.Logger LOG = System.getLogger(UnfitKeys.class.getName());
    private static final long BYTES_A_TRANSACTION = 1 << 20;

    private final Set<Long> nonces = ConcurrentHashMap.newKeySet();

    /** Reads every key of a keyed table, in short transactions. */
    static boolean anyIn(DatabaseFile file, Layout layout) {
        if (layout.table().isKeyedByRowid()) {
            return false;
        }
        RowEncoder encoder = new RowEncoder(layout);
        Ranges ranges = new Ranges(layout);
        Ranges.End end = new Ranges.End(null, false);
        do {
            Value[] after = end.last();
            end = file.read(connection -> ranges.readKeys(connection, after, BYTES_A_TRANSACTION, encoder::encodeKey));
        } while (end.last() != null);
        if (end.refused()) {
            LOG.log(System.Logger.Level.WARNING, "Table " + layout.table().name() + ": " + cause());
        }
        return end.refused();
    }

    static String cause() {
        return "a key is NULL, or is not a plain value of its declared type, so the table is mirrored without a key";
    }

    /** Whether a row has this key now. An application's trigger may replace a NULL key as soon as it is inserted. */
    static boolean isStored(Connection connection, Layout layout, Value[] key) {
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < key.length; i++) {
            Term term = layout.key().get(i);
            conditions.add(RowSql.STORED.field(term.name()) + " IS " + key[i].placeholder() + Ranges.collate(term));
        }
        String sql =
                "SELECT 1 " + RowSql.from(layout.table()) + " WHERE " + String.join(" AND ", conditions) + " LIMIT 1";
        return !Sql.query(connection, sql, row -> true, Ranges.parameters(key).toArray())
                .isEmpty();
    }

    void foundIn(Capture capture) {
        if (nonces.add(capture.nonce())) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Table " + capture.layout().table().name() + ": " + cause());
        }
    }

    Capture applyTo(Capture capture) {
        return nonces.contains(capture.nonce()) ? capture.demoted() : capture;
    }
}
