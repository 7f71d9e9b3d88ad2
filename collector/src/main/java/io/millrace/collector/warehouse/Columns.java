package io.millrace.collector.warehouse;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Renders a list of column names for SQL. */
public record Columns(Dialect dialect, List<String> names) {
    public static Columns of(Dialect dialect, List<StoredColumn> columns) {
        return new Columns(dialect, columns.stream().map(StoredColumn::name).toList());
    }

    /** A query that has these columns, for {@link Session#scratch} and {@link Dialect#createTableLike}. */
    public static String template(Dialect dialect, List<StoredColumn> columns) {
        return columns.stream()
                .map(column -> "CAST(NULL AS " + dialect.type(column.type()) + ") AS " + dialect.quote(column.name()))
                .collect(joining(", ", "SELECT ", ""));
    }

    /** {@code "a", "b"} */
    public String list() {
        return names.stream().map(dialect::quote).collect(joining(", "));
    }

    /** {@code t."a", t."b"} */
    public String list(String alias) {
        return String.join(", ", each(alias));
    }

    public List<String> each(String alias) {
        return names.stream().map(name -> alias + "." + dialect.quote(name)).toList();
    }

    /** {@code t."a" = s."a" AND t."b" = s."b"} */
    public String match(String alias, String otherAlias) {
        return equal(each(alias), each(otherAlias));
    }

    /** The same, where the other holds them under {@link #hidden} names. */
    public String matchHidden(String alias, String otherAlias) {
        return equal(each(alias), hidden().each(otherAlias));
    }

    /** As many columns, under names that no user's expression can mean. */
    public Columns hidden() {
        return new Columns(
                dialect,
                IntStream.rangeClosed(1, names.size()).mapToObj(i -> "_m_k" + i).toList());
    }

    /** {@code "a" AS _m_k1, "b" AS _m_k2} */
    public String asHidden() {
        return hidden().named(names.stream().map(dialect::quote).toList());
    }

    /** Gives each expression its column's name. */
    public String named(List<String> expressions) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> expressions.get(i) + " AS " + dialect.quote(names.get(i)))
                .collect(joining(", "));
    }

    /** {@code expression AS "name", ...} */
    public static String named(Dialect dialect, Map<String, String> values) {
        return new Columns(dialect, List.copyOf(values.keySet())).named(List.copyOf(values.values()));
    }

    public Columns plus(List<String> more) {
        return new Columns(dialect, Stream.concat(names.stream(), more.stream()).toList());
    }

    /** Sets each column to the one of the same name under {@code alias}. */
    public Map<String, String> assignedFrom(String alias) {
        Map<String, String> assignments = new LinkedHashMap<>();
        names.forEach(name -> assignments.put(name, alias + "." + dialect.quote(name)));
        return assignments;
    }

    public static String equal(List<String> left, List<String> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> left.get(i) + " = " + right.get(i))
                .collect(joining(" AND "));
    }

    /** Pairwise {@link Dialect#same}. With no pairs it always holds. */
    public static String same(Dialect dialect, List<String> left, List<String> right) {
        return left.isEmpty()
                ? "1 = 1"
                : IntStream.range(0, left.size())
                        .mapToObj(i -> dialect.same(left.get(i), right.get(i)))
                        .collect(joining(" AND "));
    }
}
