package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Work;
import java.util.List;
import java.util.Map;

/**
 * The statements that add and find a dimension's versions.
 *
 * @param key the member's own key, from its source
 * @param outriggers its key columns, which are 0 in a new version until they are looked up
 */
record Members(Subject subject, Columns key, List<String> outriggers) {
    static final String IS_INFERRED = "is_inferred";

    String surrogate() {
        return subject.dialect().quote(subject.surrogate());
    }

    /** An expression for the key of the latest version that started at or before {@code at}. */
    String lookUp(List<String> by, String at, String otherwise) {
        return """
                COALESCE((SELECT _m_d.%s FROM %s _m_d WHERE %s AND _m_d.valid_from <= %s
                          ORDER BY _m_d.valid_from DESC LIMIT 1), %s)""".formatted(surrogate(), subject.sql(), Columns.equal(key.each("_m_d"), by), at, otherwise);
    }

    void addUnknown(Run run) {
        run.reserve(subject, 0);
        if (run.work().count("SELECT 1 FROM " + subject.sql() + " WHERE " + surrogate() + " = 0") == 0) {
            insert(run, "0", new Columns(subject.dialect(), List.of()), "(SELECT " + always() + ")", false);
        }
    }

    /** Adds an inferred member for each key that {@code wanted} gives and the dimension lacks. */
    void infer(Run run, String wanted) {
        String complete =
                key.each("s").stream().map(part -> part + " IS NOT NULL").collect(joining(" AND "));
        Work.Filled missing =
                run.keep("SELECT s.*, %s FROM (%s) s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                        .formatted(always(), wanted, complete, subject.sql(), key.match("t", "s")));
        if (missing.rows() > 0) {
            insert(run, missing, key, true);
        }
    }

    /** Adds versions under new keys. They have {@code columns} and the validity. */
    void insert(Run run, Work.Filled versions, Columns columns, boolean inferred) {
        long first = run.reserve(subject, versions.rows());
        insert(
                run,
                "%s + row_number() OVER (ORDER BY %s, valid_from)".formatted(first - 1, key.list()),
                columns,
                versions.sql(),
                inferred);
        run.changed(
                subject,
                "SELECT %1$s AS _m_k1 FROM %2$s WHERE %1$s BETWEEN %3$s AND %4$s"
                        .formatted(surrogate(), subject.sql(), first, first + versions.rows() - 1));
    }

    /** The value of {@code is_current}. */
    String isOpen(String validTo) {
        return "CASE WHEN " + validTo + " = " + subject.end() + " THEN TRUE ELSE FALSE END";
    }

    private void insert(Run run, String surrogateKey, Columns columns, String versions, boolean inferred) {
        Map<String, String> values = columns.plus(List.of(Added.VALID_FROM.name(), Added.VALID_TO.name()))
                .assignedFrom("added");
        values.put(subject.surrogate(), surrogateKey);
        outriggers.forEach(name -> values.put(name, "0"));
        values.put(Added.IS_CURRENT.name(), isOpen("added.valid_to"));
        values.put(IS_INFERRED, inferred ? "TRUE" : "FALSE");
        run.counts(subject).inserted += run.work().insert(subject.table(), values, versions + " added");
    }

    private String always() {
        return subject.beginning() + " AS valid_from, " + subject.end() + " AS valid_to";
    }
}
