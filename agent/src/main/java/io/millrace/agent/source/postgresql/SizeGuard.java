package io.millrace.agent.source.postgresql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.proto.batch.Payloads;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.Column;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps a row that is too large from leaving the server, by a condition that fails with its key. */
final class SizeGuard {
    private static final String MARK = "millrace found a row too large";
    private static final Pattern FAILURE = Pattern.compile(MARK + " <(.*)>");
    private static final Set<String> MEASURED_IN_FULL = Stream.of("text", "varchar", "bpchar", "bytea")
            .map(name -> SqlText.qualified("pg_catalog", name))
            .collect(toSet());

    private SizeGuard() {}

    /** It holds for the table's own rows. Only a table that has values out of line pays for measuring them. */
    static String condition(Connection connection, Description table) {
        boolean anyLarge = Sql.query(
                        connection,
                        SqlText.TAG
                                + "SELECT sum(pg_relation_size(reltoastrelid)) > 0 FROM pg_class WHERE oid = ANY (?::int8[]::oid[])",
                        row -> row.getBoolean(1),
                        table.relations().stream()
                                .mapToLong(Description.Relation::id)
                                .toArray())
                .get(0);
        if (!anyLarge) {
            return table.ownRows();
        }
        List<Column> columns = table.shape().columns();
        String size = IntStream.range(0, columns.size())
                .mapToObj(place -> "coalesce(%s(%s), 0)::int8"
                        .formatted(
                                MEASURED_IN_FULL.contains(
                                                table.values().get(place).sqlName())
                                        ? "octet_length"
                                        : "pg_column_size",
                                Sql.quote(columns.get(place).name())))
                .collect(joining(" + "));
        String key = table.shape().key().stream()
                .map(place -> columns.get(place).name())
                .map(name -> ", " + SqlText.literal(name + "=") + " || concat(" + Sql.quote(name) + ")")
                .collect(joining("", "concat_ws(', ', NULL", ")"));
        // The address keeps the planner from computing the text beforehand.
        return "%s AND CASE WHEN %s <= %s THEN true ELSE concat('%s <', %s, '> at ', ctid)::bool END"
                .formatted(table.ownRows(), size, Payloads.MAX_ROW_BYTES, MARK, key);
    }

    /** The key of the row that a statement failed on, if that was its failure. */
    static Optional<String> key(DatabaseException failure) {
        Matcher found = FAILURE.matcher(String.valueOf(failure.getMessage()));
        return found.find() ? Optional.of(found.group(1)) : Optional.empty();
    }
}
