package io.millrace.collector.model;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.Kind;
import java.util.List;
import java.util.Map;

/**
 * Works out affected members' versions again from history, starting just before each one's earliest change, and merges
 * them with those stored. A version that still starts when it did keeps its key. Nothing depends on how changes were
 * grouped into loads, or on the order in which they came.
 */
final class Versioning {
    private static final List<StoredColumn> MOVES = List.of(new StoredColumn("_m_key", Kind.INT64), Added.AT);

    private final Members members;
    private final Input from;
    private final Outputs outputs;
    private final Columns attributes;
    private final Dialect dialect;
    private final Columns key;
    private final Columns values;
    private final String beginning;

    Versioning(Members members, Input from, Outputs outputs, Columns attributes) {
        this.members = members;
        this.from = from;
        this.outputs = outputs;
        this.attributes = attributes;
        dialect = members.dialect();
        key = members.key();
        values = key.plus(attributes.names());
        beginning = dialect.timestamp(Added.BEGINNING);
    }

    /** {@code affected} gives each member's key once, under hidden names, with the time of its earliest change. */
    void redo(Run run, String affected) {
        Work work = run.work();
        String starts = scratch(work, "starts", starts(affected));
        String next = scratch(work, "next", versions(starts));
        String sameVersion = key.match("t", "s") + " AND t.valid_from = s.valid_from";
        Stage moves = new Stage(work, members.table().name() + " moves", MOVES);
        moves.insert("""
                SELECT t.%s, %s FROM %s t JOIN %s a ON %s
                WHERE t.valid_to > a._m_start AND NOT t.is_inferred AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)""".formatted(
                        members.surrogateSql(),
                        beginning,
                        members.name(),
                        starts,
                        Columns.equal(key.each("t"), key.hidden().each("a")),
                        next,
                        sameVersion));
        if (!moves.isEmpty()) {
            work.run(dialect.delete(members.table(), moves.sql(), "t." + members.surrogateSql() + " = s._m_key"));
        }
        Columns stored = attributes.plus(List.of(Added.VALID_TO.name()));
        Map<String, String> assignments = stored.assignedFrom("s");
        assignments.put(Added.IS_CURRENT.name(), members.isOpen("s.valid_to"));
        assignments.put("is_inferred", "FALSE");
        work.run(dialect.update(
                members.table(),
                assignments,
                next,
                "%s AND (t.is_inferred OR %s)"
                        .formatted(sameVersion, dialect.differs(stored.each("t"), stored.each("s")))));
        String added = scratch(
                work,
                "added",
                "SELECT * FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                        .formatted(next, members.name(), sameVersion));
        long count = work.count("SELECT 1 FROM " + added);
        if (count > 0) {
            moves.insert("SELECT * FROM (SELECT %s AS _m_key, a.valid_from FROM %s a) earlier WHERE _m_key <> 0"
                    .formatted(members.lookUp(key.each("a"), "a.valid_from"), added));
            members.insert(run, count, values.list(), "SELECT * FROM " + added, false);
        }
        if (!moves.isEmpty()) {
            run.moves().put(members.table().name(), moves);
        }
    }

    /** For each member: the instant before its change, the version begun by then, and whether any had ended by then. */
    private String starts(String affected) {
        String ofMember = "FROM %s d WHERE %s"
                .formatted(
                        members.name(),
                        Columns.equal(key.each("d"), key.hidden().each("a")));
        return """
                SELECT a.*, (SELECT max(d.valid_from) %1$s AND d.valid_from <= a._m_start) AS _m_latest,
                       CASE WHEN EXISTS (SELECT 1 %1$s AND d.valid_to <= a._m_start) THEN 1 ELSE 0 END AS _m_ended
                FROM (SELECT %2$s, %3$s AS _m_start FROM (%4$s) changed) a""".formatted(ofMember, key.hidden().list(), dialect.plusMicros("_m_at", "-1"), affected);
    }

    /** The member's values over each stretch of time in which its source row stayed the same. */
    private String states(String starts) {
        return """
                SELECT %1$s, GREATEST(%2$s._m_from, _m_a._m_start) AS _m_at, %2$s._m_to AS _m_until,
                       _m_a._m_start, _m_a._m_latest, _m_a._m_ended
                FROM %3$s _m_a JOIN %4$s ON %5$s AND %2$s._m_to > _m_a._m_start""".formatted(
                        outputs.select(values.names()),
                        from.alias(),
                        starts,
                        from.versions(),
                        Columns.equal(key.each(from.alias()), key.hidden().each("_m_a")));
    }

    /** Joins states that touch and have equal values. A member's first version reaches back to the beginning. */
    private String versions(String starts) {
        String window = "OVER (PARTITION BY " + key.list() + " ORDER BY _m_at)";
        List<String> now = attributes.each("states");
        String same = now.isEmpty()
                ? ""
                : " AND NOT "
                        + dialect.differs(
                                now,
                                now.stream()
                                        .map(value -> "lag(" + value + ") " + window)
                                        .toList());
        return """
                SELECT %1$s,
                       CASE WHEN _m_before IS NOT NULL THEN _m_at
                            WHEN _m_at = _m_start THEN COALESCE(_m_latest, %2$s)
                            WHEN _m_ended = 1 THEN _m_at
                            ELSE %2$s END AS valid_from,
                       COALESCE(lead(_m_before) %3$s, _m_last) AS valid_to
                FROM (SELECT states.*, lag(_m_until) %3$s AS _m_before, max(_m_until) OVER (PARTITION BY %4$s) AS _m_last,
                             CASE WHEN lag(_m_until) %3$s = _m_at%5$s THEN 0 ELSE 1 END AS _m_new
                      FROM (%6$s) states) marked
                WHERE _m_new = 1""".formatted(values.list(), beginning, window, key.list(), same, states(starts));
    }

    private String scratch(Work work, String purpose, String select) {
        return work.name(work.materialize(members.table().name() + " " + purpose, select));
    }
}
