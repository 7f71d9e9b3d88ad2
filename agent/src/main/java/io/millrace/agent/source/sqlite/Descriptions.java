package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.Step;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes tables to steps, and reads the schema again only when it has changed. */
final class Descriptions {
    record Description(Capture capture, Step.Table table) {}

    private static final int COUNTED_ROWS = 10_000;
    private static final int LEAST_ROW_BYTES = 8;

    private final ObjectNames names;
    private final UnfitKeys unfitKeys;
    private final Map<TableName, Optional<Description>> known = new HashMap<>();
    private long knownVersion;

    Descriptions(ObjectNames names, UnfitKeys unfitKeys) {
        this.names = names;
        this.unfitKeys = unfitKeys;
    }

    void forget() {
        known.clear();
    }

    /** Those of the tables that exist. */
    Map<TableName, Description> of(Connection connection, long schemaVersion, List<TableName> tables) {
        if (schemaVersion != knownVersion) {
            forget();
            knownVersion = schemaVersion;
        }
        if (!known.keySet().containsAll(tables)) {
            Captures captures = new Captures(connection, names);
            for (TableName table : tables) {
                known.computeIfAbsent(
                        table,
                        name -> captures.of(name)
                                .map(unfitKeys::applyTo)
                                .map(capture -> describe(connection, capture)));
            }
        }
        Map<TableName, Description> described = new LinkedHashMap<>();
        for (TableName table : tables) {
            known.getOrDefault(table, Optional.empty()).ifPresent(found -> described.put(table, found));
        }
        return described;
    }

    /** Makes a table a bag from the next step on. */
    void demote(Capture capture) {
        unfitKeys.foundIn(capture);
        forget();
    }

    private static Description describe(Connection connection, Capture capture) {
        long rows =
                capture.recording() ? estimateRows(connection, capture.layout().table()) : 0;
        return new Description(
                capture,
                new Step.Table(capture.shape(), capture.fingerprint(), capture.recording(), rows, capture.width()));
    }

    /** Counting a large table would read all of it, so that goes by the span of its rowids. */
    private static long estimateRows(Connection connection, SqliteTable table) {
        String from = RowSql.from(table);
        long counted = number(connection, "SELECT count(*) FROM (SELECT 1 " + from + " LIMIT " + COUNTED_ROWS + ")");
        if (counted < COUNTED_ROWS || table.rowid() == null) {
            return counted;
        }
        String rowid = RowSql.STORED.field(table.rowid().name());
        long span = number(
                connection,
                "SELECT (SELECT max(" + rowid + ") " + from + ") - (SELECT min(" + rowid + ") " + from + ") + 1");
        long fileBytes = number(connection, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
        return Math.min(span, fileBytes / LEAST_ROW_BYTES);
    }

    private static long number(Connection connection, String sql) {
        return Sql.query(connection, sql, row -> row.getLong(1)).get(0);
    }
}
