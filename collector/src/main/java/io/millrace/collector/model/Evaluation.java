package io.millrace.collector.model;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs a user's expressions on candidate rows, and on no others. They stand only in select lists, since a planner may try
 * a condition on any row of a table. For a screened model, candidates on which one fails are set aside first.
 */
final class Evaluation {
    private final Run run;
    private final Subject subject;
    private final Columns carried;
    private final UnaryOperator<String> from;
    private final List<String> failures = new ArrayList<>();
    private String candidates;
    private List<String> joinKeys = List.of();

    /**
     * Prepares to evaluate.
     *
     * @param candidates a table that has {@code carried}, whose values tell its rows apart
     * @param from renders the FROM clause for such a table, which it calls {@code _m_a}
     */
    Evaluation(Run run, Subject subject, String candidates, Columns carried, UnaryOperator<String> from) {
        this.run = run;
        this.subject = subject;
        this.candidates = candidates;
        this.carried = carried;
        this.from = from;
    }

    /** Takes in what a selection's joins compute, and its {@code where}. */
    Evaluation within(Selection selection) {
        joinKeys = selection.links().stream()
                .filter(link -> !link.isPlain())
                .flatMap(link -> link.by().stream())
                .toList();
        return where(selection.where());
    }

    /** Keeps the candidates that meet a condition, if there is one. */
    private Evaluation where(Optional<String> condition) {
        condition.ifPresent(sql -> {
            String judged = select(
                            carried.list("_m_a") + ", CASE WHEN " + sql + " THEN 1 ELSE 0 END AS _m_in", List.of(sql))
                    .sql();
            candidates = run.keep("SELECT " + carried.list() + " FROM " + judged + " WHERE _m_in = 1")
                    .sql();
        });
        return this;
    }

    /** Stores a select list's values for the candidates on which none of {@code tried} fails. */
    Work.Filled select(String selectList, List<String> tried) {
        return run.keep(query(selectList, tried));
    }

    /** The same as a query, whose columns the caller may use only in select lists and to find rows by key. */
    String query(String selectList, List<String> tried) {
        List<String> all = Stream.concat(joinKeys.stream(), tried.stream()).toList();
        if (run.isScreened(subject, Screening.Depth.ROWS) && !all.isEmpty()) {
            screen(all);
        }
        return "SELECT " + selectList + " FROM " + from.apply(candidates);
    }

    /** A query for the candidates that were set aside, each with {@code _m_reason}. */
    Optional<String> failures() {
        return failures.isEmpty() ? Optional.empty() : Optional.of(String.join(" UNION ALL ", failures));
    }

    /** Sets aside the candidates on which an expression fails. */
    void screen(List<String> expressions) {
        Work work = run.work();
        Dialect dialect = work.dialect();
        Table failed = work.session()
                .scratch(
                        run.scratchName(),
                        "SELECT %s, CAST(NULL AS %s) AS _m_reason FROM %s"
                                .formatted(carried.list(), dialect.type(ColumnType.of(Kind.TEXT)), candidates));
        work.run(dialect.screen(failed, candidates, carried.names(), from, expressions));
        failures.add("SELECT * FROM " + work.name(failed));
        candidates = run.keep("SELECT %1$s FROM %2$s EXCEPT SELECT %1$s FROM %3$s"
                        .formatted(carried.list(), candidates, work.name(failed)))
                .sql();
    }
}
