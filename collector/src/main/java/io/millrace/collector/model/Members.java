package io.millrace.collector.model;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.List;

/**
 * A dimension's table, and the statements that facts and the dimension itself use to add and find its versions.
 *
 * @param key the member's own key, from its source
 */
record Members(Dialect dialect, Table table, String surrogate, Columns key) {
    String name() {
        return dialect.name(table);
    }

    String surrogateSql() {
        return dialect.quote(surrogate);
    }

    /** An expression for the key of the latest version that started at or before {@code at}, or 0. */
    String lookUp(List<String> by, String at) {
        return """
                COALESCE((SELECT _m_d.%s FROM %s _m_d WHERE %s AND _m_d.valid_from <= %s
                          ORDER BY _m_d.valid_from DESC LIMIT 1), 0)""".formatted(surrogateSql(), name(), Columns.equal(key.each("_m_d"), by), at);
    }

    /** Adds an inferred member for each key that {@code select} gives and the dimension lacks. */
    void infer(Run run, String scratchName, String select) {
        Work work = run.work();
        Table wanted = work.session().scratch(scratchName, "SELECT " + key.list() + " FROM " + name());
        long count = work.run("INSERT INTO %s SELECT * FROM (%s) s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                .formatted(work.name(wanted), select, name(), key.match("t", "s")));
        if (count > 0) {
            // Again, because storing a value in the key's type can make it one that exists.
            insert(
                    run,
                    count,
                    key.list(),
                    """
                    SELECT DISTINCT %s, %s AS valid_from, %s AS valid_to FROM %s s
                    WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)""".formatted(
                                    key.list(),
                                    dialect.timestamp(Added.BEGINNING),
                                    dialect.timestamp(Added.END),
                                    work.name(wanted),
                                    name(),
                                    key.match("t", "s")),
                    true);
        }
    }

    /** Adds at most {@code count} versions under new keys. The query has {@code columns} and the validity. */
    void insert(Run run, long count, String columns, String select, boolean inferred) {
        long first = run.sequences().reserve(table.name(), count);
        run.work().run("""
                INSERT INTO %1$s (%2$s, %3$s, valid_from, valid_to, is_current, is_inferred)
                SELECT %4$s + row_number() OVER (ORDER BY %5$s, valid_from), %3$s, valid_from, valid_to, %6$s, %7$s
                FROM (%8$s) added""".formatted(
                        name(),
                        surrogateSql(),
                        columns,
                        first - 1,
                        key.list(),
                        isOpen("valid_to"),
                        inferred ? "TRUE" : "FALSE",
                        select));
    }

    /** The value of {@code is_current}. */
    String isOpen(String validTo) {
        return "CASE WHEN " + validTo + " = " + dialect.timestamp(Added.END) + " THEN TRUE ELSE FALSE END";
    }
}
