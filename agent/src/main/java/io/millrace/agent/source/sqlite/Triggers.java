package io.millrace.agent.source.sqlite;

import static io.millrace.agent.source.sqlite.RowSql.NEW;
import static io.millrace.agent.source.sqlite.RowSql.OLD;
import static io.millrace.agent.source.sqlite.RowSql.STORED;
import static java.util.stream.Collectors.joining;

import io.millrace.agent.source.sqlite.SqliteTable.Field;
import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.proto.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills in the trigger templates for one table. Every client of the file must parse the result, however old. */
final class Triggers {
    private static final Template KEYED = new Template("keyed.sql");
    private static final Template BAG = new Template("bag.sql");
    private static final Template SUSPECTS = new Template("suspects.sql");
    private static final String NEXT_STATEMENT = "\n  ";
    private static final int SUSPECTS_KEPT = 16;

    private final ObjectNames names;
    private final Layout layout;
    private final long number;
    private final SqliteTable table;
    private final String suspects;

    /** What is noted of a row that may go: all that the log needs to delete it. */
    private final List<String> noted;

    Triggers(ObjectNames names, Layout layout, long number) {
        this.names = names;
        this.layout = layout;
        this.number = number;
        table = layout.table();
        suspects = names.suspects(number);
        noted = layout.bag()
                ? layout.fields()
                : layout.key().stream().map(Term::name).toList();
    }

    /** The statements that create the table's objects, spelled as {@code sqlite_master} will keep them. */
    List<String> statements() {
        Map<String, String> values = new HashMap<>(Map.of(
                "prefix",
                names.prefix(),
                "number",
                Long.toString(number),
                "table",
                Sql.quote(table.name()),
                "suspects",
                suspects,
                "convictMissing",
                "",
                "convictAfterInsert",
                "",
                "convictAfterUpdate",
                ""));
        List<String> statements = new ArrayList<>();
        List<String> conflicts = Conflicts.of(layout);
        if (!conflicts.isEmpty()) {
            addSuspecting(values, conflicts);
            addConvicting(values);
            statements.addAll(SUSPECTS.render(values));
        }
        statements.addAll(layout.bag() ? bag(values) : keyed(values));
        return statements;
    }

    /** The part of the insert trigger that names each column. */
    String logNewRow() {
        return layout.bag()
                ? log(LogOp.INSERT, NEW.fields(layout.fields()), "")
                : log(
                        LogOp.PUT,
                        STORED.fields(layout.fields()),
                        " " + RowSql.from(table) + " WHERE " + STORED.matches(table.locator(), NEW));
    }

    private List<String> keyed(Map<String, String> values) {
        String moved = "(" + OLD.matchesExactly(layout.key(), NEW) + ") IS NOT 1";
        values.put("putStored", logNewRow());
        values.put("removeOld", log(LogOp.REMOVE, OLD.fields(noted), " WHERE " + missing(OLD)));
        values.put(
                "removeOldIfMoved", log(LogOp.REMOVE, OLD.fields(noted), " WHERE " + moved + " AND " + missing(OLD)));
        return KEYED.render(values);
    }

    private List<String> bag(Map<String, String> values) {
        values.put("insertNew", logNewRow());
        values.put("replaceWithNew", log(LogOp.REPLACE, NEW.fields(noted), ""));
        values.put("suspectIsOld", suspectIs(OLD));
        values.put(
                "slotsBecomeNew",
                noted.stream().map(name -> slot(name) + " = " + NEW.field(name)).collect(joining(", ")));
        addPending(values);
        return BAG.render(values);
    }

    private void addPending(Map<String, String> values) {
        String pending = names.pending(number);
        RowSql note = slotsOf(pending);
        String isNoteOfOld = isNoteOf(OLD);
        String isOwnNote = "rowid = (SELECT max(rowid) FROM " + pending + " WHERE " + isNoteOfOld + ")";
        List<Term> unique = Stream.concat(
                        table.locator().stream(), table.uniques().stream().flatMap(index -> index.terms().stream()))
                .distinct()
                .toList();
        values.put("pending", pending);
        values.put(
                "locatorSlots",
                table.locator().stream()
                        .map(term -> slot(term.name()) + Ranges.collate(term))
                        .collect(joining(", ")));
        values.put("old", String.join(", ", OLD.fields(noted)));
        values.put("isNoteOfOld", isNoteOfOld);
        values.put("isOwnNote", isOwnNote);
        values.put(
                "hasUniqueValuesOfOld",
                RowSql.all(unique, term -> note.field(term.name()) + " IS " + OLD.field(term.name())));
        values.put("deletePending", log(LogOp.DELETE, note.fields(noted), " FROM " + pending + " WHERE " + isOwnNote));
    }

    private void addSuspecting(Map<String, String> values, List<String> conflicts) {
        List<String> withOthers = conflicts.stream()
                .map(conflict -> conflict + " AND NOT (" + STORED.matches(table.locator(), OLD) + ")")
                .toList();
        values.put("slots", noted.stream().map(this::slot).collect(joining(", ")));
        values.put("kept", Integer.toString(SUSPECTS_KEPT + conflicts.size()));
        values.put("insertConflicts", anyExists(conflicts));
        values.put("updateConflicts", anyExists(withOthers));
        values.put("suspectBeforeInsert", suspect(conflicts));
        values.put("suspectBeforeUpdate", suspect(withOthers));
        // Before an update, SQLite computes NEW's generated columns from only those columns that some trigger names.
        boolean generates = table.columns().stream().anyMatch(Field::generated);
        List<String> columns = table.columns().stream().map(Field::name).toList();
        values.put("loadNew", generates ? "SELECT " + String.join(", ", NEW.fields(columns)) + ";" : "");
    }

    private void addConvicting(Map<String, String> values) {
        String missing = missing(slotsOf(suspects));
        // In a bag, the row now in a suspect's place is another row. Under a key, its PUT says all.
        String displaced = "(" + missing + " OR " + suspectIs(NEW) + ")";
        // A suspect may be gone by a delete whose own trigger is yet to fire, and must not count it again.
        values.put(
                "forgetPending",
                layout.bag()
                        ? "DELETE FROM " + names.pending(number) + " WHERE " + isNoteOf(slotsOf("NEW")) + ";"
                        : "");
        values.put("convictMissing", convict(missing));
        values.put("convictAfterInsert", convict(layout.bag() ? displaced : missing));
        values.put(
                "convictAfterUpdate",
                convict(layout.bag() ? displaced + " AND NOT (" + suspectIs(OLD) + ")" : missing));
        values.put(
                "logConvicted",
                log(layout.bag() ? LogOp.DELETE : LogOp.REMOVE, slotsOf("NEW").fields(noted), ""));
    }

    private String suspect(List<String> conflicts) {
        return conflicts.stream()
                .map(conflict -> "INSERT INTO " + suspects + " SELECT julianday('now'), 0, "
                        + String.join(", ", STORED.fields(noted)) + " " + RowSql.from(table) + " WHERE " + conflict
                        + " AND NOT EXISTS (SELECT 1 FROM " + suspects + " WHERE " + suspectIs(STORED) + ");")
                .collect(joining(NEXT_STATEMENT));
    }

    private String convict(String condition) {
        return "UPDATE " + suspects + " SET gone = 1 WHERE at = julianday('now') AND " + condition + ";";
    }

    private String isNoteOf(RowSql row) {
        return "at = julianday('now') AND " + slotsOf(names.pending(number)).matches(table.locator(), row);
    }

    private String suspectIs(RowSql row) {
        return same(slotsOf(suspects), row);
    }

    private String missing(RowSql row) {
        return "NOT " + anyExists(List.of(same(STORED, row)));
    }

    private String same(RowSql one, RowSql other) {
        return layout.bag() ? one.matches(table.locator(), other) : one.matchesExactly(layout.key(), other);
    }

    private String anyExists(List<String> conditions) {
        return conditions.stream()
                .map(condition -> "EXISTS (SELECT 1 " + RowSql.from(table) + " WHERE " + condition + ")")
                .collect(joining("\n  OR "));
    }

    private RowSql slotsOf(String row) {
        return name -> row + "." + slot(name);
    }

    private String slot(String field) {
        return "v" + (noted.indexOf(field) + 1);
    }

    /** Statements that log the values, if {@code source} gives a row. */
    private String log(LogOp op, List<String> values, String source) {
        return Stream.iterate(0, from -> from < values.size(), from -> from + LogOp.WIDTH)
                .map(from -> logPart(
                        from == 0 ? op : LogOp.MORE,
                        values.subList(from, Math.min(values.size(), from + LogOp.WIDTH)),
                        source))
                .collect(joining(NEXT_STATEMENT));
    }

    private String logPart(LogOp op, List<String> values, String source) {
        String slots =
                IntStream.rangeClosed(1, values.size()).mapToObj(i -> "v" + i).collect(joining(", "));
        return "INSERT INTO " + names.log() + " (nonce, at, capture, op, " + slots + ")\n"
                + "    SELECT random(), julianday('now'), " + number + ", " + op.code + ", "
                + String.join(", ", values) + source + ";";
    }
}
