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
import java.util.function.Consumer;

/**
 * Works out affected members' versions again from history, starting just before each one's earliest change, and merges
 * them with those stored. A version that still starts when it did keeps its key. Nothing depends on how changes were
 * grouped into loads, or on the order in which they came.
 */
final class Versioning {
    private static final List<StoredColumn> MOVES = List.of(new StoredColumn("_m_key", Kind.INT64), Added.AT);

    private final Subject subject;
    private final Selection selection;
    private final Attributes attributes;
    private final Members members;
    private final Dialect dialect;
    private final Columns key;

    Versioning(Subject subject, Selection selection, Attributes attributes, Members members) {
        this.subject = subject;
        this.selection = selection;
        this.attributes = attributes;
        this.members = members;
        dialect = subject.dialect();
        key = selection.from().key();
    }

    /** A query that names every member, present or past, as changed at the beginning. */
    String everyMember() {
        return "SELECT %1$s, %2$s AS _m_at FROM %3$s UNION SELECT %1$s, %2$s FROM %4$s WHERE %5$s <> 0"
                .formatted(
                        key.asHidden(),
                        subject.beginning(),
                        selection.from().sql(true),
                        subject.sql(),
                        members.surrogate());
    }

    /**
     * Redoes some members, and returns a table of their keys.
     *
     * @param affected gives each member's key once, under hidden names, with the time of its earliest change
     */
    String redo(Run run, String affected) {
        Work work = run.work();
        String starts = run.keep(starts(affected)).sql();
        Rejects.of(subject, selection).clear(work, starts);
        Work.Filled next = versions(run, starts, true);
        Stage moves = run.stage(MOVES);
        dropLost(run, starts, next.sql(), moves);
        if (next.rows() > 0) {
            update(run, next.sql());
            addNew(run, next.sql(), moves);
            overwrite(
                    run,
                    attributes.overwrittenNeedWholePast()
                            ? versions(run, fromBeginning(starts), false).sql()
                            : next.sql());
        }
        if (!moves.isEmpty()) {
            run.moved(subject, moves);
            run.changed(subject, "SELECT _m_key AS _m_k1 FROM " + moves.sql());
        }
        return starts;
    }

    /** Gives new columns of each stored version the values that the member had at that version's last instant. */
    void fill(Run run, Columns columns) {
        String whole =
                versions(run, fromBeginning("(" + everyMember() + ")"), true).sql();
        run.counts(subject).updated += run.work()
                .run(dialect.update(
                        subject.table(),
                        columns.assignedFrom("s"),
                        whole,
                        key.match("t", "s") + " AND s.valid_from < t.valid_to AND s.valid_to >= t.valid_to"));
    }

    /**
     * For each member, the instant from which to work, and the start of the version that covers it. If the member was
     * absent just before its change, that is the last instant at which it was present.
     */
    private String starts(String affected) {
        return """
                SELECT %1$s, CASE WHEN d.valid_to <= a._m_at THEN %2$s ELSE a._m_at END AS _m_start, d.valid_from AS _m_latest
                FROM (SELECT a.*, (SELECT max(d.valid_from) FROM %3$s d WHERE %4$s AND d.valid_from <= a._m_at) AS _m_latest
                      FROM (SELECT %5$s, %6$s AS _m_at FROM (%7$s) changed ORDER BY %5$s) a) a
                LEFT JOIN %3$s d ON %4$s AND d.valid_from = a._m_latest""".formatted(
                        key.hidden().list("a"),
                        dialect.plusMicros("d.valid_to", "-1"),
                        subject.sql(),
                        key.matchHidden("d", "a"),
                        key.hidden().list(),
                        dialect.plusMicros("_m_at", "-1"),
                        affected);
    }

    private String fromBeginning(String keys) {
        return "(SELECT %s, %s AS _m_start, %s AS _m_latest FROM %s members)"
                .formatted(
                        key.hidden().list(), dialect.plusMicros(subject.beginning(), "-1"), subject.beginning(), keys);
    }

    private Work.Filled versions(Run run, String starts, boolean listRejects) {
        Columns carried = Timeline.columns(selection);
        Consumer<String> rejects = failures -> {
            if (listRejects) {
                Rejects.of(subject, selection)
                        .add(
                                run.work(),
                                "",
                                "SELECT * FROM (" + failures + ") failed WHERE _m_until = " + subject.end());
            }
        };
        Evaluation evaluation = new Evaluation(
                run,
                subject,
                Timeline.stretches(run, subject, selection, starts, rejects),
                carried,
                selection::versionsOf);
        Outputs computed = attributes.computed();
        String states = evaluation
                .within(selection)
                .select(
                        carried.list("_m_a") + (computed.isEmpty() ? "" : ", " + computed.select()),
                        computed.expressions())
                .sql();
        evaluation.failures().ifPresent(rejects);
        return run.keep(attributes.versions(states));
    }

    private void dropLost(Run run, String starts, String next, Stage moves) {
        moves.insert("""
                SELECT t.%s, CAST('-infinity' AS %s) FROM %s t JOIN %s a ON %s
                WHERE t.valid_to > a._m_start AND NOT t.is_inferred AND NOT EXISTS (SELECT 1 FROM %s s WHERE %s)""".formatted(
                        members.surrogate(),
                        dialect.type(Added.AT.type()),
                        subject.sql(),
                        starts,
                        key.matchHidden("t", "a"),
                        next,
                        sameVersion()));
        if (!moves.isEmpty()) {
            run.counts(subject).deleted += run.work()
                    .run(dialect.delete(subject.table(), moves.sql(), "t." + members.surrogate() + " = s._m_key"));
        }
    }

    private void update(Run run, String next) {
        Columns stored = key.plus(attributes.stored().columns().names()).plus(List.of(Added.VALID_TO.name()));
        Map<String, String> assignments = stored.assignedFrom("s");
        assignments.put(Added.IS_CURRENT.name(), members.isOpen("s.valid_to"));
        assignments.put(Members.IS_INFERRED, "FALSE");
        String changed = "%s AND (t.is_inferred OR %s)"
                .formatted(sameVersion(), dialect.differs(stored.each("t"), stored.each("s")));
        run.counts(subject).updated += run.work().run(dialect.update(subject.table(), assignments, next, changed));
    }

    private void addNew(Run run, String next, Stage moves) {
        Work.Filled added = run.keep("SELECT * FROM %s s WHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                .formatted(next, subject.sql(), sameVersion()));
        if (added.rows() > 0) {
            moves.insert("SELECT %s, a.valid_from FROM %s a WHERE a.valid_from > %s"
                    .formatted(
                            members.lookUp(key.each("a"), "a.valid_from", "NULL"), added.sql(), subject.beginning()));
            members.insert(run, added, key.plus(attributes.stored().columns().names()), false);
        }
    }

    private void overwrite(Run run, String versions) {
        Columns overwritten = attributes.overwritten();
        if (!overwritten.names().isEmpty()) {
            String onePerMember =
                    "(SELECT * FROM (SELECT v.*, row_number() OVER (PARTITION BY %s ORDER BY valid_from) AS _m_place FROM %s v) v WHERE _m_place = 1)"
                            .formatted(key.list(), versions);
            run.counts(subject).updated += run.work()
                    .run(dialect.update(
                            subject.table(),
                            overwritten.assignedFrom("s"),
                            onePerMember,
                            key.match("t", "s") + " AND "
                                    + dialect.differs(overwritten.each("t"), overwritten.each("s"))));
        }
    }

    private String sameVersion() {
        return key.match("t", "s") + " AND t.valid_from = s.valid_from";
    }
}
