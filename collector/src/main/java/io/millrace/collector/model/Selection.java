package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.MirrorColumn;
import io.millrace.collector.warehouse.Columns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's {@code from}, {@code join} and {@code where}: renders their FROM clauses, and resolves names in them. */
final class Selection {
    /** A column of one of the tables. */
    record Reference(Relation relation, String column) {
        String sql() {
            return relation.column(column);
        }
    }

    /** A join, with its {@code by} as SQL, and those of them that are plain columns. */
    record Link(Relation relation, List<String> by, List<Reference> plain, boolean asOf) {
        boolean isPlain() {
            return plain.size() == by.size();
        }

        String on() {
            return Columns.equal(relation.key().each(relation.alias()), by);
        }
    }

    private final Subject subject;
    private final ModelConfig.Rows config;
    private final Relation from;
    private final List<Link> links = new ArrayList<>();

    Selection(Subject subject, ModelConfig.Rows config, Function<String, Relation> relations) {
        this.subject = subject;
        this.config = config;
        from = relations.apply(config.from());
        for (ModelConfig.Join join : config.joins()) {
            links.add(link(join, relations.apply(join.from()).named(join.name())));
        }
    }

    Relation from() {
        return from;
    }

    List<Link> links() {
        return links;
    }

    List<Relation> relations() {
        return Stream.concat(Stream.of(from), links.stream().map(Link::relation))
                .toList();
    }

    /** The key of {@code from}, as candidates hold it. */
    Columns hiddenKey() {
        return from.key().hidden();
    }

    Optional<String> where() {
        return Optional.ofNullable(config.where()).map(this::sql);
    }

    /** Refuses tables that have no past to read. */
    void requireVersions(Relation relation) {
        if (relation.versions() == null) {
            throw relation.mirror() == null
                    ? subject.invalid(relation.table() + " is a model, and has no history", "Name a mirror here.")
                    : subject.invalid(
                            relation.table() + " has no primary key, so its rows have no history",
                            "Give the table a primary key.");
        }
    }

    /** The column that an expression is just the name of, however odd that name is. The first table to have it wins. */
    Optional<Reference> plain(String expression) {
        String name = expression.strip().toLowerCase(Locale.ROOT);
        return relations().stream()
                .flatMap(relation -> relation.columns().stream().map(column -> new Reference(relation, column)))
                .filter(each -> name.equals(each.column())
                        || name.equals(each.relation().name() + "." + each.column()))
                .findFirst();
    }

    /** A user's column or expression, as SQL that can stand anywhere. */
    String sql(String expression) {
        return plain(expression).map(Reference::sql).orElseGet(() -> subject.expression(expression));
    }

    /** Every current row. Joins that are {@code as_of} give the version at {@code at}, or with null the current row. */
    String rows(@Nullable String at) {
        return from.sql(false) + joins(links.size(), at);
    }

    /** The current rows whose keys the candidates hold. Candidates are called {@code _m_a}. */
    String rowsOf(String candidates, @Nullable String at) {
        return candidates + " _m_a JOIN " + from.sql(false) + " ON " + from.hasKeyOf("_m_a") + joins(links.size(), at);
    }

    /** The first {@code count} joins, to current rows. */
    String joins(int count, @Nullable String at) {
        return links.stream()
                .limit(count)
                .map(link -> join(link, link.asOf() ? at : null))
                .collect(joining());
    }

    /** For each candidate, the row as it was at the candidate's {@code _m_at}, with the first {@code count} joins. */
    String versionsOf(String candidates, int count) {
        return candidates + " _m_a JOIN " + from.sql(true) + " ON " + from.hasKeyOf("_m_a") + " AND "
                + from.validAt("_m_a._m_at")
                + links.stream()
                        .limit(count)
                        .map(link -> join(link, "_m_a._m_at"))
                        .collect(joining());
    }

    String versionsOf(String candidates) {
        return versionsOf(candidates, links.size());
    }

    /** Every version, for finding the types of expressions. */
    String versions() {
        return from.sql(true)
                + links.stream()
                        .map(link -> join(link, from.alias() + "._m_from"))
                        .collect(joining());
    }

    /** A query that the warehouse accepts only if {@code where} is a condition. */
    String probe(String fromClause) {
        return "SELECT 1 AS one FROM " + fromClause
                + where().map(where -> " WHERE " + where).orElse("");
    }

    /** Indexes for finding the rows that join a changed one. */
    List<Index> indexes(boolean versioned) {
        List<Index> indexes = new ArrayList<>();
        for (Link link : links) {
            link.plain().stream()
                    .collect(Collectors.groupingBy(
                            Reference::relation,
                            LinkedHashMap::new,
                            Collectors.mapping(Reference::column, Collectors.toList())))
                    .forEach((owner, columns) -> {
                        List<String> key = owner.key().names();
                        boolean leadsKey = key.size() >= columns.size()
                                && key.subList(0, columns.size()).containsAll(columns);
                        Mirror mirror = owner.mirror();
                        boolean inHistory = mirror != null
                                && (versioned
                                        || links.stream()
                                                .anyMatch(other -> other.asOf()
                                                        && other.relation().equals(owner)));
                        if (!leadsKey) {
                            indexes.add(
                                    mirror != null && inHistory
                                            ? new Index(
                                                    mirror.historyTable(),
                                                    mirror.columns().stream()
                                                            .filter(column -> columns.contains(column.name()))
                                                            .map(MirrorColumn::historyName)
                                                            .toList(),
                                                    Index.Use.PLAIN)
                                            : new Index(owner.table(), columns, Index.Use.PLAIN));
                        }
                    });
        }
        return indexes;
    }

    void define(Definition definition) {
        definition.grain("from", from.table() + " by " + from.key().names());
        links.forEach(link -> definition.addable(
                "join " + link.relation().name(),
                link.relation().table() + " by " + link.by() + (link.asOf() ? " as of" : "")));
        definition.fixed("where", Objects.requireNonNullElse(config.where(), "").strip());
    }

    private String join(Link link, @Nullable String at) {
        Relation joined = link.relation();
        return " LEFT JOIN " + joined.sql(at != null) + " ON " + link.on()
                + (at == null ? "" : " AND " + joined.validAt(at));
    }

    private Link link(ModelConfig.Join join, Relation joined) {
        if (relations().stream().anyMatch(relation -> relation.name().equals(join.name()))) {
            throw subject.invalid("two of its tables are called " + join.name(), "Give the join another name.");
        }
        Mirror mirror = joined.mirror();
        if (mirror != null && mirror.isBag()) {
            throw subject.invalid(
                    joined.table() + " has no primary key to be joined by", "Give the table a primary key.");
        }
        if (join.by().size() != joined.key().names().size()) {
            throw subject.invalid(
                    "the key of " + joined.table() + " is " + joined.key().names() + ", and join " + join.name()
                            + " gives " + join.by(),
                    "List one value for each in by.");
        }
        if (join.asOf()) {
            requireVersions(joined);
        }
        List<Reference> plain =
                join.by().stream().flatMap(by -> plain(by).stream()).toList();
        return new Link(joined, join.by().stream().map(this::sql).toList(), plain, join.asOf());
    }
}
