package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key of a fact. In its SQL a computed row is called {@code r}, and a stored one {@code t}.
 *
 * @param by the computed columns that hold its member
 * @param kept the stored columns that those are cast from, as far as they are stored
 * @param at the stored column that holds its time, or null if it names the latest version or needs no time
 */
record FactKey(
        Subject fact,
        Lookup lookup,
        Columns by,
        Columns kept,
        @Nullable String at) {
    static final String NOT_KNOWN = "CAST(NULL AS BIGINT)";

    String name() {
        return lookup.name();
    }

    boolean isTimed() {
        return lookup.target().isTimed();
    }

    /** A query for the rows whose key may now name the wrong version: their own keys under hidden names, and a 1. */
    Optional<String> moved(Run run, Columns rowKey) {
        return run.moves(lookup.target())
                .map(moves -> "SELECT %s, 1 AS _m_moved FROM %s t JOIN %s s ON t.%s = s._m_key%s"
                        .formatted(
                                rowKey.hidden().named(rowKey.each("t")),
                                fact.sql(),
                                moves.sql(),
                                quoted(),
                                since(run, moves)));
    }

    /** Given the earliest move as a constant, a planner sees when few rows are that recent, and finds them by their time. */
    private String since(Run run, Stage moves) {
        if (at == null) {
            return "";
        }
        Dialect dialect = fact.dialect();
        String earliest = run.work()
                .session()
                .query(
                        "SELECT CAST(min(_m_at) AS %s) FROM %s"
                                .formatted(dialect.type(ColumnType.of(Kind.TEXT)), moves.sql()),
                        row -> row.getString(1))
                .get(0);
        return " AND t.%1$s >= s._m_at AND t.%1$s >= CAST(%2$s AS %3$s)"
                .formatted(dialect.quote(at), dialect.text(earliest), dialect.type(Added.AT.type()));
    }

    /** The stored key, if neither its member, its time nor that member's versions have changed. Otherwise NULL. */
    String ifStillRight() {
        if (!isTimed() || kept.names().size() < by.names().size()) {
            return NOT_KNOWN;
        }
        Columns inputs = at == null ? kept : kept.plus(List.of(at));
        return "CASE WHEN r._m_moved = 0 AND t.%1$s <> 0 AND NOT %2$s THEN t.%1$s END"
                .formatted(quoted(), fact.dialect().differs(inputs.each("t"), inputs.each("r")));
    }

    /** Adds the members that some rows name, and returns the expression for their key. */
    String resolve(Run run, String rows) {
        return lookup.resolve(run, rows, by.each("r"), time());
    }

    /** The same for rows that have {@link #ifStillRight}. A dimension's members are seldom missing, so those get 0 for now. */
    String find(Run run, String rows) {
        return isTimed()
                ? "COALESCE(r." + quoted() + ", " + lookup.target().lookUp(by.each("r"), time()) + ")"
                : resolve(run, rows);
    }

    /** Completes what {@link #find} stored. */
    void inferMissing(Run run, String rows) {
        String unknown = quoted() + " = 0 AND "
                + by.each("r").stream().map(part -> part + " IS NOT NULL").collect(joining(" AND "));
        String missing = "SELECT * FROM " + rows + " r WHERE " + unknown;
        if (isTimed() && run.work().count(missing) > 0) {
            run.work()
                    .run("UPDATE %s AS r SET %s = %s WHERE %s"
                            .formatted(rows, quoted(), resolve(run, "(" + missing + ")"), unknown));
        }
    }

    private String time() {
        return at == null
                ? fact.end()
                : fact.notBeforeBeginning("r." + fact.dialect().quote(at));
    }

    private String quoted() {
        return fact.dialect().quote(name());
    }
}
