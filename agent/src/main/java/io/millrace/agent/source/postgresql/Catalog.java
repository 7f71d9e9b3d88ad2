package io.millrace.agent.source.postgresql;

import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes tables as one connection's snapshot sees them, in one query unless something has changed. */
final class Catalog {
    record Entry(Description description, String stamp, long estimatedRows) {}

    private record Stamp(TableName name, long id, List<Long> members, String text, long estimatedRows) {}

    private final Connection connection;
    private final SqlText sql;
    private final Describer describer;
    private Map<TableName, Entry> known = Map.of();
    private long[] alterableTypes = {};

    Catalog(Connection connection, SqlText sql, Server server) {
        this.connection = connection;
        this.sql = sql;
        this.describer = new Describer(connection, sql, server);
    }

    /** Those of the tables that exist, and have not become a partition of another. */
    Map<TableName, Entry> read(List<TableName> tables) {
        Map<TableName, Entry> entries = new LinkedHashMap<>(readWithPartitions(tables));
        entries.values().removeIf(entry -> entry.description().root().partition());
        return entries;
    }

    /** The transaction must be repeatable read. */
    Map<TableName, Entry> readWithPartitions(List<TableName> tables) {
        Map<TableName, Entry> entries = new LinkedHashMap<>();
        for (Stamp stamp : stamps(tables)) {
            Entry last = known.get(stamp.name());
            Description description = last != null && last.stamp().equals(stamp.text())
                    ? last.description()
                    : describer.describe(stamp.name(), stamp.id(), stamp.members());
            entries.put(stamp.name(), new Entry(description, stamp.text(), stamp.estimatedRows()));
        }
        long[] types = entries.values().stream()
                .flatMap(entry -> entry.description().alterableTypes().stream())
                .mapToLong(Long::longValue)
                .distinct()
                .sorted()
                .toArray();
        if (!Arrays.equals(types, alterableTypes)) {
            // The stamps did not cover these types. In the same snapshot, new ones still belong to the descriptions.
            alterableTypes = types;
            for (Stamp stamp : stamps(tables)) {
                entries.computeIfPresent(
                        stamp.name(),
                        (name, entry) -> new Entry(entry.description(), stamp.text(), entry.estimatedRows()));
            }
        }
        known = entries;
        return entries;
    }

    private List<Stamp> stamps(List<TableName> tables) {
        return Sql.query(
                connection,
                sql.query("stamps"),
                row -> new Stamp(
                        tables.get(row.getInt("place") - 1),
                        row.getLong("oid"),
                        List.of((Long[]) row.getArray("members").getArray()),
                        row.getString("stamp"),
                        row.getLong("estimated_rows")),
                alterableTypes,
                tables.stream().map(TableName::schema).toArray(String[]::new),
                tables.stream().map(TableName::name).toArray(String[]::new));
    }
}
