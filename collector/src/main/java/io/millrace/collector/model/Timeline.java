package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Columns;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Cuts members' pasts into stretches within which no row that they are computed from changes. */
final class Timeline {
    /** Beside the key: a stretch's start and end, and from the member's {@code starts}. */
    private static final List<String> CARRIED = List.of("_m_at", "_m_until", "_m_start", "_m_latest");

    private Timeline() {}

    static Columns columns(Selection selection) {
        return selection.hiddenKey().plus(CARRIED);
    }

    /** Each member's stretches from its {@code _m_start} on. There are none while its row does not exist, and those for which a join's key cannot be computed go to {@code failures}. */
    static String stretches(Run run, Subject subject, Selection selection, String starts, Consumer<String> failures) {
        Relation from = selection.from();
        String key = selection.hiddenKey().list();
        String stretches = run.keep("""
                SELECT %1$s, GREATEST(%2$s._m_from, _m_a._m_start) AS _m_at, %2$s._m_to AS _m_until, _m_a._m_start, _m_a._m_latest
                FROM %3$s _m_a JOIN %4$s ON %5$s AND %2$s._m_to > _m_a._m_start""".formatted(
                                selection.hiddenKey().list("_m_a"),
                                from.alias(),
                                starts,
                                from.sql(true),
                                from.hasKeyOf("_m_a")))
                .sql();
        for (int place = 0; place < selection.links().size(); place++) {
            Selection.Link link = selection.links().get(place);
            String joining = selection.versionsOf(stretches, place);
            String on = link.on();
            if (!link.isPlain()) {
                // Computed first, since a planner may try an inner join's condition on any row of a table.
                int before = place;
                Columns by = new Columns(
                        subject.dialect(),
                        IntStream.range(0, link.by().size())
                                .mapToObj(i -> "_m_by_" + i)
                                .toList());
                Evaluation keys = new Evaluation(
                        run, subject, stretches, columns(selection), table -> selection.versionsOf(table, before));
                stretches = keys.select(columns(selection).list("_m_a") + ", " + by.named(link.by()), link.by())
                        .sql();
                keys.failures().ifPresent(failures);
                joining = stretches + " _m_a";
                on = Columns.equal(link.relation().key().each(link.relation().alias()), by.each("_m_a"));
            }
            String cuts = """
                    SELECT _m_a.*, CASE WHEN _m_ends._m_end = 0 THEN %1$s._m_from ELSE %1$s._m_to END AS _m_cut
                    FROM %2$s JOIN %3$s ON %4$s AND %1$s._m_to > _m_a._m_at AND %1$s._m_from < _m_a._m_until
                        AND (%1$s._m_from > _m_a._m_at OR %1$s._m_to < _m_a._m_until)
                    CROSS JOIN (SELECT 0 AS _m_end UNION ALL SELECT 1) _m_ends""".formatted(
                            link.relation().alias(), joining, link.relation().sql(true), on);
            stretches = run.keep("""
                    SELECT %1$s, _m_at, COALESCE(lead(_m_at) OVER (PARTITION BY %1$s, _m_until ORDER BY _m_at), _m_until) AS _m_until,
                           _m_start, _m_latest
                    FROM (SELECT %1$s, _m_at, _m_until, _m_start, _m_latest FROM %2$s
                          UNION
                          SELECT %1$s, _m_cut, _m_until, _m_start, _m_latest FROM (%3$s) cuts
                          WHERE _m_cut > _m_at AND _m_cut < _m_until) points""".formatted(key, stretches, cuts)).sql();
        }
        return stretches;
    }
}
