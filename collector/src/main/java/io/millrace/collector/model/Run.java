package io.millrace.collector.model;

import io.millrace.collector.mirror.MirrorLoad;
import io.millrace.collector.sequence.SequenceMaster;
import io.millrace.collector.warehouse.Counts;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One pass over the models, within one transaction: what has changed so far, for the models that come later. */
final class Run {
    private final Work work;
    private final SequenceMaster sequences;
    private final Screening screening;
    private final Map<Table, List<String>> changes = new HashMap<>();
    private final Map<Table, Stage> moves = new HashMap<>();
    private final Set<Table> replaced;
    private final Set<Table> rekeyed = new HashSet<>();
    private final Map<Table, Counts> counts;
    private final Map<Table, Stage> changedKeys;
    private int scratches;

    Run(Work work, SequenceMaster sequences, MirrorLoad.Outcome load, Screening screening) {
        this.work = work;
        this.sequences = sequences;
        this.screening = screening;
        changedKeys = load.changedKeys();
        replaced = new HashSet<>(load.emptied());
        counts = new HashMap<>(load.counts());
    }

    Work work() {
        return work;
    }

    long reserve(Subject subject, long count) {
        return sequences.reserve(subject.table().name(), count);
    }

    boolean isScreened(Subject subject, Screening.Depth depth) {
        return screening.reaches(subject.config().name(), depth);
    }

    /** Stores a query's rows until the transaction ends. */
    Work.Filled keep(String select) {
        return work.materialize(scratchName(), select);
    }

    Stage stage(List<StoredColumn> columns) {
        return new Stage(work, scratchName(), columns);
    }

    String scratchName() {
        return "model " + ++scratches;
    }

    /** A query for a table's changed keys, under hidden names, each with a time {@code _m_at}. Keys may repeat. */
    Optional<String> changes(Relation relation) {
        Stage keys = changedKeys.get(relation.table());
        if (keys != null) {
            return Optional.of("SELECT " + relation.key().asHidden() + ", _m_at FROM " + keys.sql());
        }
        return Optional.ofNullable(changes.get(relation.table())).map(queries -> String.join(" UNION ALL ", queries));
    }

    /** Notes that rows of a model have changed. The query gives their keys under hidden names, and is run only if needed. */
    void changed(Subject subject, String keys) {
        changes.computeIfAbsent(subject.table(), table -> new ArrayList<>())
                .add("SELECT changed.*, " + subject.beginning() + " AS _m_at FROM (" + keys + ") changed");
    }

    /** A dimension's surrogate keys ({@code _m_key}) that are no longer right for a time at or after {@code _m_at}. */
    Optional<Stage> moves(Target target) {
        return Optional.ofNullable(moves.get(target.subject().table()));
    }

    void moved(Subject subject, Stage keys) {
        moves.put(subject.table(), keys);
    }

    /** Tables in which any row may have changed. */
    Set<Table> replaced() {
        return replaced;
    }

    /** Tables in which any surrogate key may have come to mean something else. */
    Set<Table> rekeyed() {
        return rekeyed;
    }

    Counts counts(Subject subject) {
        return counts.computeIfAbsent(subject.table(), table -> new Counts());
    }

    Map<Table, Counts> counts() {
        return counts;
    }
}
