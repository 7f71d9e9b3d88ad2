package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.proto.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A dimension's columns by how they change, and the query that turns a member's states into its versions. */
final class Attributes {
    private final Subject subject;
    private final Dialect dialect;
    private final Columns key;
    private final Outputs computed;
    private final List<String> overwrite;
    private final List<String> fixed;
    private final List<String> previous;

    Attributes(Subject subject, ModelConfig.Dimension config, Columns key, Outputs computed) {
        this.subject = subject;
        this.key = key;
        this.computed = computed;
        dialect = subject.dialect();
        overwrite = known("overwrite", config.overwrite());
        fixed = known("fixed", config.fixed());
        previous = known("previous", config.previous());
        for (String name : fixed) {
            if (overwrite.contains(name) || previous.contains(name)) {
                throw subject.invalid(
                        name + " is fixed, so it cannot be in overwrite or previous too", "List it once.");
            }
        }
    }

    /** What is computed for each state. */
    Outputs computed() {
        return computed;
    }

    /** What each version stores. */
    Outputs stored() {
        Outputs stored = new Outputs(subject);
        stored.addAll(computed);
        previous.forEach(name -> stored.add(previousOf(name), computed.expression(name)));
        return stored;
    }

    /** The stored columns that are the same in all of a member's versions, and follow its last state. */
    Columns overwritten() {
        return new Columns(dialect, overwrite)
                .plus(previous.stream()
                        .filter(overwrite::contains)
                        .map(Attributes::previousOf)
                        .toList());
    }

    /** Whether those depend on a past that no version records. */
    boolean overwrittenNeedWholePast() {
        return previous.stream().anyMatch(overwrite::contains);
    }

    void define(Definition definition) {
        for (String name : computed.columns().names()) {
            String type = overwrite.contains(name) ? "overwritten " : fixed.contains(name) ? "fixed " : "";
            definition.column(name, type + computed.expression(name));
        }
        previous.forEach(name -> definition.column(previousOf(name), "the previous " + name));
    }

    /**
     * The versions of some states: the key, the stored columns and the validity. States that touch, and agree in every
     * type 2 column, are one version. The first keeps its stored start if it goes on from {@code _m_start}; otherwise it
     * is the member's first, and reaches back to the beginning.
     */
    String versions(String states) {
        List<String> tracked = new Columns(
                        dialect,
                        computed.columns().names().stream()
                                .filter(name -> !overwrite.contains(name) && !fixed.contains(name))
                                .toList())
                .each("s");
        String same = tracked.isEmpty()
                ? ""
                : " AND NOT "
                        + dialect.differs(
                                tracked, tracked.stream().map(this::before).toList());
        List<String> values = new ArrayList<>(key.hidden().each("s"));
        values.addAll(stored().columns().each("s"));
        return """
                SELECT %1$s,
                       CASE WHEN _m_before IS NOT NULL THEN _m_at
                            WHEN _m_at = _m_start THEN COALESCE(_m_latest, %2$s)
                            ELSE %2$s END AS valid_from,
                       COALESCE(lead(_m_before) %3$s, _m_last) AS valid_to
                FROM (SELECT s.*, %4$s AS _m_before, max(s._m_until) OVER (PARTITION BY %5$s) AS _m_last,
                             CASE WHEN %4$s = s._m_at%6$s THEN 0 ELSE 1 END AS _m_new
                      FROM %7$s s) s
                WHERE _m_new = 1""".formatted(
                        key.plus(stored().columns().names()).named(values),
                        subject.beginning(),
                        inOrder(""),
                        before("s._m_until"),
                        key.hidden().list("s"),
                        same,
                        withOverwritten(withStored(withRuns(states))));
    }

    /** For each column with a previous value: the value in the state before, and how many times it has changed. */
    private String withRuns(String states) {
        if (previous.isEmpty()) {
            return states;
        }
        StringBuilder changes = new StringBuilder();
        StringBuilder runs = new StringBuilder();
        for (int i = 0; i < previous.size(); i++) {
            String value = "s." + dialect.quote(previous.get(i));
            changes.append(", %s AS _m_was_%s, CASE WHEN %s IS NOT NULL AND %s THEN 1 ELSE 0 END AS _m_changed_%2$s"
                    .formatted(
                            before(value),
                            i,
                            before("s._m_at"),
                            dialect.differs(List.of(value), List.of(before(value)))));
            runs.append(", sum(s._m_changed_%1$s) %2$s AS _m_run_%1$s".formatted(i, inOrder("")));
        }
        return "(SELECT s.*%s FROM (SELECT s.*%s FROM %s s) s)".formatted(runs, changes, states);
    }

    /** Fixed and previous values, which go on from the stored version where the states do. */
    private String withStored(String states) {
        if (previous.isEmpty() && fixed.isEmpty()) {
            return states;
        }
        String goesOn = "min(s._m_at) OVER (PARTITION BY " + key.hidden().list("s") + ") = s._m_start";
        Map<String, String> values = stored().columns().assignedFrom("s");
        for (String name : fixed) {
            values.put(
                    name,
                    "CASE WHEN %1$s THEN d.%2$s ELSE first_value(s.%2$s) %3$s END"
                            .formatted(goesOn, dialect.quote(name), inOrder("")));
        }
        for (int i = 0; i < previous.size(); i++) {
            String name = previousOf(previous.get(i));
            values.put(
                    name,
                    "CASE WHEN s._m_run_%1$s > 0 THEN first_value(s._m_was_%1$s) OVER (PARTITION BY %2$s, s._m_run_%1$s ORDER BY s._m_at) WHEN %3$s THEN d.%4$s END"
                            .formatted(i, key.hidden().list("s"), goesOn, dialect.quote(name)));
        }
        return layer(
                values,
                "%s s LEFT JOIN %s d ON %s AND d.valid_from = s._m_latest"
                        .formatted(states, subject.sql(), key.matchHidden("d", "s")));
    }

    private String withOverwritten(String states) {
        if (overwrite.isEmpty()) {
            return states;
        }
        Map<String, String> values = stored().columns().assignedFrom("s");
        overwritten()
                .names()
                .forEach(name ->
                        values.put(name, "first_value(s.%s) %s".formatted(dialect.quote(name), inOrder(" DESC"))));
        return layer(values, states + " s");
    }

    private String layer(Map<String, String> values, String from) {
        return "(SELECT %s, s._m_at, s._m_until, s._m_start, s._m_latest, %s FROM %s)"
                .formatted(key.hidden().list("s"), stored().columns().named(List.copyOf(values.values())), from);
    }

    private String before(String value) {
        return "lag(" + value + ") " + inOrder("");
    }

    private String inOrder(String direction) {
        return "OVER (PARTITION BY " + key.hidden().list("s") + " ORDER BY s._m_at" + direction + ")";
    }

    private List<String> known(String setting, List<String> names) {
        List<String> columns = computed.columns().names();
        for (String name : names) {
            if (!columns.contains(name)) {
                throw subject.invalid(
                        setting + " names " + name + ", which is not one of its columns",
                        Nearest.hint(name, columns) + "Add it to columns.");
            }
        }
        return names.stream().distinct().toList();
    }

    private static String previousOf(String name) {
        return "previous_" + name;
    }
}
