package io.millrace.agent.source.sqlite;

import static io.millrace.agent.source.sqlite.RowSql.NEW;
import static io.millrace.agent.source.sqlite.RowSql.STORED;
import static java.util.stream.Collectors.joining;

import io.millrace.agent.source.sqlite.SqliteTable.Expression;
import io.millrace.agent.source.sqlite.SqliteTable.Field;
import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.agent.source.sqlite.SqliteTable.Unique;
import io.millrace.proto.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows that REPLACE would delete to make room for NEW. */
final class Conflicts {
    private Conflicts() {}

    /** A condition on the stored row for each way to be in NEW's way, except those that logging NEW's key covers. */
    static List<String> of(Layout layout) {
        SqliteTable table = layout.table();
        List<String> conditions = new ArrayList<>();
        // If a cascade deletes the row that was being updated, no NEW is logged.
        boolean keyCovered = !layout.bag() && !table.cascadesToItself();
        if (table.rowid() != null && !(keyCovered && table.isKeyedByRowid())) {
            conditions.add(STORED.matches(table.locator(), NEW));
        }
        for (Unique unique : table.uniques()) {
            if (!keyCovered || !unique.primary() || !unique.terms().stream().allMatch(Term::isBinary)) {
                conditions.add(condition(table, unique));
            }
        }
        return conditions;
    }

    /** Repeats the index's own words, so that SQLite can answer from the index. */
    private static String condition(SqliteTable table, Unique unique) {
        List<String> parts = new ArrayList<>();
        if (unique.filter() != null) {
            parts.add(unique.filter());
        }
        for (Term term : unique.terms()) {
            parts.add(
                    STORED.field(term.name()) + " = " + incoming(table.columns().get(term.place())) + term.collate());
        }
        for (Expression expression : unique.expressions()) {
            parts.add(expression.sql() + " = " + incoming(expression, unique.filter()) + " COLLATE "
                    + Sql.quote(expression.collation()));
        }
        return String.join(" AND ", parts);
    }

    private static String incoming(Field column) {
        String value = NEW.field(column.name());
        return column.fallback() == null ? value : "coalesce(" + value + ", " + column.fallback() + ")";
    }

    /** The filter may be all that keeps the expression from failing, as with {@code json_valid}. */
    private static String incoming(Expression expression, @Nullable String filter) {
        if (expression.columns().isEmpty()) {
            return expression.sql();
        }
        String columns = expression.columns().stream()
                .map(column -> incoming(column) + " AS " + Sql.quote(column.name()))
                .collect(joining(", "));
        return "(SELECT " + expression.sql() + " FROM (SELECT " + columns + ")"
                + (filter == null ? "" : " WHERE " + filter) + ")";
    }
}
