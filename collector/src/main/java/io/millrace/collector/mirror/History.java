package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The statements that keep {@code <table>__history}. */
final class History {
    private final Work work;
    private final Mirror mirror;
    private final Dialect dialect;
    private final Columns data;
    private final Columns key;
    private final Columns historyKey;
    private final String end;

    private History(Work work, Mirror mirror) {
        this.work = work;
        this.mirror = mirror;
        dialect = work.dialect();
        data = Columns.of(dialect, mirror.stored());
        key = Columns.of(dialect, mirror.key());
        historyKey = inHistory(mirror.keyColumns());
        end = dialect.timestamp(Added.END);
    }

    /** The columns of a stage of versions. */
    static List<StoredColumn> staged(Mirror mirror) {
        return Added.after(
                mirror.stored(), List.of(Added.AT, Added.UNTIL, Added.NUMBER, Added.GONE, Added.SURE, Added.IN_DOUBT));
    }

    /** Creates the history. The rows present start at the beginning of time. */
    static void begin(Work work, Mirror mirror) {
        List<StoredColumn> columns = Stream.concat(mirror.columns.stream(), mirror.dropped.stream())
                .map(MirrorColumn::storedInHistory)
                .toList();
        work.create(mirror.historyTable(), Added.after(columns, Added.validity()));
        new History(work, mirror).open(work.dialect().timestamp(Added.BEGINNING));
    }

    /** Closes every open version, because the mirror is about to be emptied. */
    static void stop(Work work, Mirror mirror, long time) {
        if (mirror.recording) {
            Dialect dialect = work.dialect();
            work.run("UPDATE %s SET valid_to = GREATEST(%s, %s), is_current = FALSE WHERE is_current"
                    .formatted(
                            work.name(mirror.historyTable()),
                            dialect.timestamp(Micros.toInstant(time)),
                            dialect.plusMicros("valid_from", "1")));
            work.run(dialect.dropIndex(mirror.historyTable(), mirror.own("history")));
            mirror.recording = false;
        }
    }

    /** Records again after {@link #stop}. */
    static void resume(Work work, Mirror mirror, long time) {
        new History(work, mirror).open(work.dialect().timestamp(Micros.toInstant(time)));
    }

    /** For a FROM clause: the open versions, under the mirror's names. Unlike the mirror, a repair can trust them. */
    static String openVersions(Work work, Mirror mirror) {
        History history = new History(work, mirror);
        return "(SELECT %s FROM %s h WHERE h.valid_to = %s)"
                .formatted(
                        history.data.named(history.inHistory(mirror.columns).each("h")), history.table(), history.end);
    }

    /** Adds a load's versions, once {@code dropUnreal} has removed those that are no change. */
    static void record(Work work, Mirror mirror, Stage versions, Runnable dropUnreal) {
        History history = new History(work, mirror);
        history.keepTimesRising(versions);
        dropUnreal.run();
        history.append(versions);
    }

    private void open(String from) {
        work.run("INSERT INTO %s (%s, valid_from, valid_to, is_current) SELECT %s, %s, %s, TRUE FROM %s"
                .formatted(
                        table(),
                        inHistory(mirror.columns).list(),
                        data.list(),
                        from,
                        end,
                        mirror.liveRows(dialect) + " live"));
        List<String> indexed = new ArrayList<>(historyKey.names());
        indexed.add(Added.VALID_TO.name());
        work.run(dialect.createIndex(mirror.historyTable(), mirror.own("history"), indexed, false));
        work.session().analyze(mirror.historyTable(), Long.MAX_VALUE);
        mirror.recording = true;
    }

    /** A version starts at least a microsecond after the one before it, whether or not they came in one load. */
    private void keepTimesRising(Stage versions) {
        String lastBound = "max(CASE WHEN h.is_current THEN h.valid_from ELSE h.valid_to END)";
        String overtaken = """
                (SELECT %1$s, %2$s AS _m_at
                 FROM %3$s v JOIN %4$s h ON %5$s AND h.valid_to >= v._m_at
                 WHERE v._m_number = 1
                 GROUP BY %1$s HAVING %2$s >= min(v._m_at))""".formatted(
                key.list("v"), lastBound, versions.sql(), table(), Columns.equal(key.each("v"), historyKey.each("h")));
        Map<String, String> later = Map.of(
                Added.AT.name(), "GREATEST(t._m_at, %s)".formatted(dialect.plusMicros("s._m_at", "t._m_number")),
                Added.UNTIL.name(),
                        "CASE WHEN t._m_until IS NOT NULL THEN GREATEST(t._m_until, %s) END"
                                .formatted(dialect.plusMicros("s._m_at", "(t._m_number + 1)")));
        work.run(dialect.update(versions.table(), later, overtaken, key.match("t", "s")));
    }

    private void append(Stage versions) {
        work.run(dialect.update(
                mirror.historyTable(),
                Map.of(Added.VALID_TO.name(), "s._m_at", Added.IS_CURRENT.name(), "FALSE"),
                "(SELECT %1$s, min(_m_at) AS _m_at FROM %2$s GROUP BY %1$s ORDER BY %1$s)"
                        .formatted(key.list(), versions.sql()),
                Columns.equal(historyKey.each("t"), key.each("s")) + " AND t.valid_to = " + end));
        work.run("""
                INSERT INTO %s (%s, valid_from, valid_to, is_current)
                SELECT %s, _m_at, COALESCE(_m_until, %s), CASE WHEN _m_until IS NULL THEN TRUE ELSE FALSE END
                FROM %s WHERE NOT _m_gone""".formatted(table(), inHistory(mirror.columns).list(), data.list(), end, versions.sql()));
    }

    private String table() {
        return work.name(mirror.historyTable());
    }

    private Columns inHistory(List<MirrorColumn> columns) {
        return new Columns(
                dialect, columns.stream().map(MirrorColumn::historyName).toList());
    }
}
