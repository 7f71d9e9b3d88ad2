package io.millrace.collector.model;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Work;
import java.util.List;
import java.util.Map;

/** A row and a key for each combination of values that has been used. Key 0 is the one in which all are NULL. */
final class MiniDimension implements Target {
    private final Subject subject;
    private final Dialect dialect;
    private final Map<String, String> types;
    private final Columns columns;
    private final String surrogate;

    /** {@code types} has each column's, which are those of the first key that uses this. */
    MiniDimension(Subject subject, Map<String, String> types) {
        this.subject = subject;
        this.types = types;
        dialect = subject.dialect();
        columns = new Columns(dialect, List.copyOf(types.keySet()));
        surrogate = dialect.quote(subject.surrogate());
    }

    @Override
    public Subject subject() {
        return subject;
    }

    @Override
    public String template() {
        return "SELECT " + outputs().select();
    }

    @Override
    public void define(Definition definition) {
        outputs().columns().names().forEach(name -> definition.column(name, "as used"));
    }

    @Override
    public List<Index> indexes() {
        return List.of(
                new Index(subject.table(), key().names(), Index.Use.UNIQUE),
                new Index(subject.table(), columns.names(), Index.Use.NULL_SAFE));
    }

    @Override
    public void follow(Run run) {
        // Its rows come only from the models that use it.
    }

    @Override
    public void recompute(Run run) {
        Work work = run.work();
        run.reserve(subject, 0);
        work.run("INSERT INTO %1$s (%2$s) SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE %2$s = 0)"
                .formatted(subject.sql(), surrogate));
        // Combinations become one when a column that told them apart is removed.
        String twin = Columns.same(dialect, columns.each("t"), columns.each("s"))
                + " AND t.%1$s > s.%1$s".formatted(surrogate);
        run.counts(subject).deleted += work.run(dialect.delete(subject.table(), subject.sql(), twin));
        run.rekeyed().add(subject.table());
    }

    @Override
    public Map<String, String> member() {
        return types;
    }

    @Override
    public void ensure(Run run, String wanted) {
        Work.Filled missing = run.keep("SELECT * FROM (%s) s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                .formatted(wanted, subject.sql(), Columns.same(dialect, columns.each("t"), columns.each("s"))));
        if (missing.rows() > 0) {
            long first = run.reserve(subject, missing.rows());
            Map<String, String> values = columns.assignedFrom("s");
            values.put(
                    subject.surrogate(), "%s + row_number() OVER (ORDER BY %s)".formatted(first - 1, columns.list()));
            run.counts(subject).inserted += run.work().insert(subject.table(), values, missing.sql() + " s");
            run.changed(
                    subject,
                    "SELECT %1$s AS _m_k1 FROM %2$s WHERE %1$s >= %3$s".formatted(surrogate, subject.sql(), first));
        }
    }

    @Override
    public String lookUp(List<String> by, String at) {
        return "(SELECT min(_m_d.%s) FROM %s _m_d WHERE %s)"
                .formatted(surrogate, subject.sql(), Columns.same(dialect, columns.each("_m_d"), by));
    }

    private Outputs outputs() {
        Outputs outputs = new Outputs(subject);
        outputs.add(subject.surrogate(), Lookup.UNKNOWN);
        types.forEach((name, type) -> outputs.add(name, "CAST(NULL AS " + type + ")"));
        return outputs;
    }
}
