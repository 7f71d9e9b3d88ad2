package io.millrace.collector.warehouse;

import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Renders the SQL that differs between engines. It runs nothing. Arguments called expressions, conditions or sources
 * are SQL; names are unquoted. In a form with a target, the target is called {@code t} and the source {@code s}.
 */
public interface Dialect {
    String quote(String name);

    /** The table's name in SQL, for scratch tables too. */
    String name(Table table);

    /** The widest type of its sort, because a user's view on a column can forbid widening it later. */
    String type(ColumnType type);

    /** Tells which values {@link #type} holds exactly, or is null if it holds them all. It is given no NULL or misfit. */
    @Nullable
    Predicate<RowReader> limit(ColumnType type);

    /** Whether its bulk interface refuses a cell that is not of its column's type. */
    boolean checksCells();

    /** Names that the engine keeps for its own hidden columns, and that a table's column cannot have. */
    Set<String> reservedColumns();

    /** Creates an empty table with the columns of {@code select}, which is not run. */
    String createTableLike(Table table, String select);

    /** Changes a column's type, converting its values by {@code CAST}, or setting them all to NULL if not {@code keep}. */
    String changeType(Table table, String column, String type, boolean keep);

    /**
     * Statements that index a table; none where scans serve better. A unique index is used to find a row whose key is
     * taken, so loads are slower without one but no less right.
     */
    List<String> createIndex(Table table, String name, List<String> columns, boolean unique);

    /** Statements that undo {@link #createIndex}, if it was done. */
    List<String> dropIndex(Table table, String name);

    /** Whether {@link #createIndex} makes a unique index that refuses a second row with a key. */
    boolean enforcesKeys();

    /**
     * Updates target rows from a source, which has at most one row for each.
     *
     * @param assignments each column's name, with its new value's expression
     * @param source a table's name in SQL, or a query in brackets
     */
    String update(Table target, Map<String, String> assignments, String source, String condition);

    /** Deletes the target rows for which some source row meets the condition. */
    String delete(Table target, String source, String condition);

    /**
     * A condition that holds when any pair of expressions differs at all. Two NULLs are the same; values that SQL calls
     * equal but that are stored differently (0 and -0, a day and 24 hours) are not. It works on every type, even those with
     * no equality, such as JSON. Each pair has one type, and there is at least one.
     */
    String differs(List<String> left, List<String> right);

    /** A literal text. */
    String text(String value);

    /** A literal timestamp with time zone. */
    String timestamp(Instant instant);

    /** A timestamp moved on by a whole number of microseconds, exactly. Both are expressions. */
    String plusMicros(String timestamp, String micros);

    /** The last microsecond of a date in the session's zone, as a timestamp with time zone. */
    String endOfDay(String date);

    /** A condition that two values of one type are equal or both NULL, which can be joined on without a nested scan. */
    String same(String left, String right);

    /** Statements that index a table for {@link #same}. */
    List<String> createNullSafeIndex(Table table, String name, List<String> columns);

    /**
     * A statement that finds the candidates on which an expression fails, and does not itself fail on any value.
     *
     * @param failures takes each such candidate's {@code columns}, then a text that says what failed
     * @param candidates a table's name in SQL
     * @param from renders the expressions' FROM clause for any source of candidates, which it calls {@code _m_a}. Any of
     *     them may stand in its conditions
     */
    String screen(
            Table failures,
            String candidates,
            List<String> columns,
            UnaryOperator<String> from,
            List<String> expressions);

    /** Statements that prepare a new table for having its rows updated. */
    List<String> expectUpdates(Table table);
}
