package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Names;
import io.millrace.collector.warehouse.Columns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Columns, each with the SQL that computes it. */
final class Outputs {
    private final Subject subject;
    private final Map<String, String> sql = new LinkedHashMap<>();

    Outputs(Subject subject) {
        this.subject = subject;
    }

    /** The columns that the user named or, if none, all of the first table's, under the names that its history uses. */
    static List<ModelConfig.Output> orAll(List<ModelConfig.Output> named, Selection selection) {
        Mirror mirror = selection.from().mirror();
        return named.isEmpty() && mirror != null
                ? mirror.columns().stream()
                        .map(column -> new ModelConfig.Output(column.historyName(), column.name()))
                        .toList()
                : named;
    }

    /** A column's name: for {@code city.name} in a list of plain columns, just {@code name}. */
    static String name(ModelConfig.Output output, Selection selection) {
        return output.name().equalsIgnoreCase(output.expression().strip())
                ? selection
                        .plain(output.expression())
                        .map(Selection.Reference::column)
                        .orElse(output.name())
                : output.name();
    }

    /** What to call a column that is kept unasked: its own name, or if that means something else, with its table's first. */
    static String freeName(Selection.Reference column, Outputs... others) {
        boolean taken = Stream.of(others)
                .anyMatch(outputs ->
                        !outputs.sql.getOrDefault(column.column(), column.sql()).equals(column.sql()));
        return taken ? column.relation().name() + "_" + column.column() : column.column();
    }

    /** Adds a column, and returns false if it was there already with the same meaning. */
    boolean add(String name, String expression) {
        String before = sql.putIfAbsent(name, expression);
        if (before != null && !before.equals(expression)) {
            throw subject.invalid(
                    "it would have two columns named " + name, "Give one of them, or the model, another name.");
        }
        if (!Names.fits(name)) {
            throw subject.invalid("the column name " + name + " is too long", "Use at most 63 bytes.");
        }
        return before == null;
    }

    boolean add(ModelConfig.Output output, Selection selection) {
        return add(name(output, selection), selection.sql(output.expression()));
    }

    void addAll(Outputs others) {
        others.sql.forEach(this::add);
    }

    void addKeyOf(Relation relation) {
        relation.key().names().forEach(name -> add(name, relation.column(name)));
    }

    boolean isEmpty() {
        return sql.isEmpty();
    }

    Columns columns() {
        return new Columns(subject.dialect(), List.copyOf(sql.keySet()));
    }

    List<String> expressions() {
        return List.copyOf(sql.values());
    }

    /** The first column that is computed by just this expression. */
    Optional<String> nameOf(String expression) {
        return sql.keySet().stream()
                .filter(name -> expression.equals(sql.get(name)))
                .findFirst();
    }

    String expression(String name) {
        return requireNonNull(sql.get(name));
    }

    /** {@code expression AS "name", ...} */
    String select() {
        return columns().named(expressions());
    }

    void define(Definition definition) {
        sql.forEach(definition::column);
    }
}
