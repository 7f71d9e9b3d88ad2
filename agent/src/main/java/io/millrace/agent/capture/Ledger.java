package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.Step;
import io.millrace.proto.shape.TableName;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.CutEnd;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What capture knows of each table during one step: which are current, and which need or are in a reload. */
final class Ledger {
    private final Map<TableName, Checkpoint.Table.Builder> tables = new LinkedHashMap<>();
    private final Checkpoint start;
    private int lastId;

    Ledger(Checkpoint start) {
        this.start = start;
        lastId = start.getLastTableId();
        start.getTablesList().forEach(table -> tables.put(name(table), table.toBuilder()));
    }

    static TableName name(Checkpoint.TableOrBuilder table) {
        return new TableName(table.getSchema(), table.getName(), table.getInDefaultSchema());
    }

    /** Whether the warehouse has been sent all of the table. */
    static boolean isLoaded(Checkpoint.TableOrBuilder table) {
        return table.getReloadCause().isEmpty() && !table.hasCursor();
    }

    boolean isLoaded(TableName name) {
        Checkpoint.Table.Builder table = tables.get(name);
        return table != null && isLoaded(table);
    }

    Optional<TableName> name(int id) {
        return tables.values().stream()
                .filter(table -> table.getId() == id)
                .map(Ledger::name)
                .findFirst();
    }

    /** Compares a snapshot's tables with what is known, and marks for reload those whose changes cannot be trusted. */
    void observe(Map<TableName, Step.Table> seen) {
        tables.forEach((name, table) -> {
            Step.Table now = seen.get(name);
            if (now == null) {
                needReload(table, "it was not captured for a while");
            } else if (!now.recording()) {
                needReload(table, "its triggers were missing or out of date");
            } else if (!now.fingerprint().equals(table.getFingerprint())) {
                needReload(table, "it was altered or truncated");
            }
        });
        seen.forEach((name, now) -> tables.computeIfAbsent(name, this::add).setFingerprint(now.fingerprint()));
    }

    void lost(int id, String cause) {
        name(id).map(tables::get).ifPresent(table -> needReload(table, cause));
    }

    /**
     * The tables whose changes count. A table marked for reload is left out until a cut closes, because only then is the
     * log known to hold none of its rows in an older shape.
     */
    Map<TableName, Step.Wanted> wanted() {
        Map<TableName, Step.Wanted> wanted = new HashMap<>();
        tables.forEach((name, table) -> {
            if (table.getReloadCause().isEmpty()) {
                wanted.put(name, new Step.Wanted(table.getId(), table.hasCursor() ? table.getCursor() : null));
            }
        });
        return wanted;
    }

    /** At the close of a cut: begins the reloads that can begin, and lets go of tables that are gone. */
    void announce(Map<TableName, Step.Table> seen, CutEnd.Builder end) {
        for (Checkpoint.Table.Builder table : List.copyOf(tables.values())) {
            Step.Table now = seen.get(name(table));
            if (now == null) {
                end.addDeparturesBuilder().setTable(table.getId()).setCause("it was dropped, or is no longer captured");
                tables.remove(name(table));
            } else if (!table.getReloadCause().isEmpty() && now.recording()) {
                end.addReloadsBuilder()
                        .setTable(table.getId())
                        .setShape(now.shape().toMessage())
                        .setCause(table.getReloadCause())
                        .setEstimatedRows(now.estimatedRows());
                table.clearReloadCause().setCursor(Step.START);
            }
        }
    }

    /** Records where a table's next range starts, or that its reload is complete. */
    void advance(TableName name, @Nullable ByteString cursor, CutEnd.Builder end) {
        Checkpoint.Table.Builder table = requireNonNull(tables.get(name));
        if (cursor == null) {
            table.clearCursor();
            end.addReloaded(table.getId());
        } else {
            table.setCursor(cursor);
        }
    }

    Checkpoint.Builder toCheckpoint() {
        Checkpoint.Builder next = start.toBuilder().clearTables().setLastTableId(lastId);
        tables.values().forEach(next::addTables);
        return next;
    }

    private Checkpoint.Table.Builder add(TableName name) {
        return Checkpoint.Table.newBuilder()
                .setId(++lastId)
                .setSchema(name.schema())
                .setName(name.name())
                .setInDefaultSchema(name.inDefaultSchema())
                .setReloadCause(start.getLastTableId() == 0 ? start.getEpochCause() : "it is newly captured");
    }

    private static void needReload(Checkpoint.Table.Builder table, String cause) {
        if (table.getReloadCause().isEmpty()) {
            table.setReloadCause(cause);
        }
    }
}
