package io.millrace.agent.source.sqlite;

import static java.util.stream.Collectors.joining;

import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table in its {@link Layout#order}. Only SQLite compares positions in that order. */
final class Ranges {
    /**
     * Why a read ended.
     *
     * @param last the position of its last row, if more rows follow
     * @param refused whether the reader refused a row
     */
    @SuppressWarnings("ArrayRecordComponent")
    record End(Value @Nullable [] last, boolean refused) {}

    private final Layout layout;

    Ranges(Layout layout) {
        this.layout = layout;
    }

    /** An application's own collation is not to be had here, and any total order serves for ranges. */
    static String collate(Term term) {
        return term.collation().matches("(?i)nocase|rtrim") ? term.collate() : " COLLATE BINARY";
    }

    static List<@Nullable Object> parameters(Value[] values) {
        List<@Nullable Object> parameters = new ArrayList<>();
        Arrays.stream(values).forEach(value -> parameters.add(value.parameter()));
        return parameters;
    }

    /** Gives {@code reader} the fields of rows past {@code after}, until about {@code maxBytes} or it returns false. */
    End readRows(Connection connection, Value @Nullable [] after, long maxBytes, Predicate<Value[]> reader) {
        return read(connection, layout.fields(), layout::position, after, maxBytes, reader);
    }

    /** As {@link #readRows}, with only the key's values. */
    End readKeys(Connection connection, Value @Nullable [] after, long maxBytes, Predicate<Value[]> reader) {
        List<String> key = layout.key().stream().map(Term::name).toList();
        return read(connection, key, UnaryOperator.identity(), after, maxBytes, reader);
    }

    /** Whether a row with these fields is in a range that starts after {@code position}. */
    boolean isPast(Connection connection, Value[] fields, Value[] position) {
        Term rowid = layout.table().rowid();
        if (rowid != null) {
            return fields[rowid.place()].integer > position[0].integer;
        }
        Value[] own = layout.position(fields);
        List<@Nullable Object> parameters = parameters(own);
        parameters.addAll(parameters(position));
        String sql = "SELECT " + tuple(own) + " > " + tuple(position);
        return Sql.query(connection, sql, row -> row.getBoolean(1), parameters.toArray())
                .get(0);
    }

    private End read(
            Connection connection,
            List<String> fields,
            UnaryOperator<Value[]> position,
            Value @Nullable [] after,
            long maxBytes,
            Predicate<Value[]> reader) {
        Value[] values = Value.array(fields.size());
        List<@Nullable Object> parameters = after == null ? List.of() : parameters(after);
        return Sql.call(() -> {
            try (RawRows rows = new RawRows(connection, select(fields, after), parameters)) {
                for (long bytes = 0; rows.next(); ) {
                    if (bytes > 0 && bytes >= maxBytes) {
                        return new End(position.apply(values), false);
                    }
                    bytes += rows.read(0, values.length, values, 0);
                    if (!reader.test(values)) {
                        return new End(null, true);
                    }
                }
                return new End(null, false);
            }
        });
    }

    private String select(List<String> fields, Value @Nullable [] after) {
        List<String> order = layout.order().stream().map(Term::name).toList();
        String past = after == null
                ? ""
                : " WHERE (" + String.join(", ", RowSql.STORED.fields(order)) + ") > " + tuple(after);
        return "SELECT " + String.join(", ", RowSql.STORED.fields(fields)) + " " + RowSql.from(layout.table()) + past
                + layout.order().stream()
                        .map(term -> RowSql.STORED.field(term.name()) + collate(term))
                        .collect(joining(", ", " ORDER BY ", ""));
    }

    private String tuple(Value[] position) {
        return IntStream.range(0, position.length)
                .mapToObj(
                        i -> position[i].placeholder() + collate(layout.order().get(i)))
                .collect(joining(", ", "(", ")"));
    }
}
