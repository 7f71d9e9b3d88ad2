package io.millrace.agent.source.sqlite;

import static java.util.stream.Collectors.joining;

import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.proto.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How a statement names the fields of one row. */
@FunctionalInterface
interface RowSql {
    RowSql NEW = named("NEW");
    RowSql OLD = named("OLD");

    /** The row in {@link #from}. The alias keeps a table that is called "new" from hiding NEW. */
    RowSql STORED = named("stored");

    String field(String name);

    static String from(SqliteTable table) {
        return "FROM " + Sql.quote(table.name()) + " AS stored";
    }

    static String all(List<Term> terms, Function<Term, String> condition) {
        return terms.stream().map(condition).collect(joining(" AND "));
    }

    default List<String> fields(List<String> names) {
        return names.stream().map(this::field).toList();
    }

    /** The two rows are equal as the terms' index sees them. */
    default String matches(List<Term> terms, RowSql other) {
        return all(terms, term -> field(term.name()) + " = " + other.field(term.name()) + term.collate());
    }

    /** As {@link #matches}, and byte for byte: to a warehouse, 'a' and 'A' are two keys even if NOCASE makes them one. */
    default String matchesExactly(List<Term> terms, RowSql other) {
        List<Term> both = new ArrayList<>(terms);
        terms.stream()
                .filter(term -> !term.isBinary())
                .forEach(term -> both.add(new Term(term.name(), term.place(), SqliteTable.BINARY)));
        return matches(both, other);
    }

    private static RowSql named(String row) {
        return name -> row + "." + Sql.quote(name);
    }
}
