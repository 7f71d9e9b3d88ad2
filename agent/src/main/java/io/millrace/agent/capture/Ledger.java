package io.millrace.agent.capture;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Step;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.CutEnd;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What capture knows of each table during one step: which are current, and which need or are in a reload. */
final class Ledger {
    private static final String NEW = "it is newly captured";

    private final Map<TableName, Checkpoint.Table.Builder> tables = new LinkedHashMap<>();
    private final Set<Integer> lost = new HashSet<>();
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

    boolean isLoadedExcept(Set<TableName> stopped) {
        return tables.entrySet().stream()
                .allMatch(table -> isLoaded(table.getValue()) || stopped.contains(table.getKey()));
    }

    Optional<TableName> name(int id) {
        return tables.values().stream()
                .filter(table -> table.getId() == id)
                .map(Ledger::name)
                .findFirst();
    }

    /** Compares a snapshot's tables with what is known, and marks for reload those whose changes cannot be trusted. */
    void observe(Step step) {
        tables.forEach((name, table) -> {
            Step.Table now = step.tables().get(name);
            if (now == null) {
                needReload(table, "it was not captured for a while", false);
                return;
            }
            Optional<Fingerprint.Aspect> changed = now.fingerprint()
                    .changeFrom(table.getFingerprintMap())
                    .or(() -> now.recording() ? Optional.empty() : Optional.of(Fingerprint.Aspect.TRIGGERS));
            changed.ifPresent(aspect -> needReload(table, aspect.cause(), true));
            if (table.getKeepsChanges()) {
                boolean reshaped = !Carrying.layout(now.shape()).equals(table.getKnown());
                // All of a cut's rows must be in one shape, and if that is new, the same cut must announce it.
                boolean mixed =
                        start.getCutOpen() && (reshaped != table.getReshaped() || (reshaped && changed.isPresent()));
                table.setReshaped(reshaped)
                        .setKeepsChanges(Carrying.isPossible(TableShape.from(table.getKnown()), now.shape())
                                && !mixed
                                && (!reshaped || canReload(step, now)));
            }
        });
        step.tables()
                .forEach((name, now) -> tables.computeIfAbsent(name, this::add)
                        .clearFingerprint()
                        .putAllFingerprint(now.fingerprint().stored()));
    }

    private static boolean canReload(Step step, Step.Table now) {
        return now.recording() && step.lapse().isEmpty();
    }

    void lost(int id, String cause) {
        lost.add(id);
        name(id).map(tables::get).ifPresent(table -> needReload(table, cause, false));
    }

    void lostAll(String cause) {
        tables.values().forEach(table -> needReload(table, cause, false));
    }

    /** Reloads a table whose log is sound. */
    void reload(TableName name, String cause) {
        needReload(requireNonNull(tables.get(name)), cause, true);
    }

    /**
     * The tables whose changes count. One whose log cannot be trusted is left out until a cut closes, because only then is the
     * log known to hold none of its rows in an older shape.
     */
    Map<TableName, Step.Wanted> wanted() {
        Map<TableName, Step.Wanted> wanted = new HashMap<>();
        tables.forEach((name, table) -> {
            if (table.getReloadCause().isEmpty()) {
                wanted.put(name, new Step.Wanted(table.getId(), table.hasCursor() ? table.getCursor() : null));
            } else if (table.getKeepsChanges()) {
                Step.Past past = new Step.Past(TableShape.from(table.getKnown()), table.getLastColumnId());
                wanted.put(name, new Step.Wanted(table.getId(), null, past));
            }
        });
        return wanted;
    }

    /** At the close of a cut: begins the reloads that can begin, and lets go of tables that are gone. */
    void announce(Step step, CutEnd.Builder end) {
        for (Checkpoint.Table.Builder table : List.copyOf(tables.values())) {
            Step.Table now = step.tables().get(name(table));
            if (!table.getReloadCause().isEmpty()
                    && !table.getKeepsChanges()
                    && (start.getCutOpen() || lost.contains(table.getId()))) {
                end.addVoided(table.getId());
            }
            if (now == null) {
                end.addDeparturesBuilder().setTable(table.getId()).setCause("it was dropped, or is no longer captured");
                tables.remove(name(table));
            } else if (!table.getReloadCause().isEmpty() && canReload(step, now)) {
                end.addReloadsBuilder()
                        .setTable(table.getId())
                        .setShape(now.shape().toMessage())
                        .setCause(table.getReloadCause())
                        .setEstimatedRows(now.estimatedRows());

                table.clearReloadCause()
                        .clearKeepsChanges()
                        .setCursor(Step.START)
                        .clearReshaped()
                        .setKnown(Carrying.layout(now.shape()))
                        .setLastColumnId(now.lastColumnId());
            }
        }
    }

    /** At the close of a cut: says which tables are not kept current, where that has changed. */
    void tellStops(Function<TableName, String> problems, CutEnd.Builder end) {
        tables.forEach((name, table) -> {
            String problem = problems.apply(name);
            if (problem.isEmpty()
                    && !table.getReloadCause().isEmpty()
                    && !table.getReloadCause().equals(NEW)) {
                problem = "It waits for a reload, because " + table.getReloadCause() + ".";
            }
            if (!problem.equals(table.getStop())) {
                table.setStop(problem);
                end.addStopsBuilder()
                        .setTable(table.getId())
                        .setName(name.toString())
                        .setProblem(problem);
            }
        });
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
                .setReloadCause(start.getLastTableId() == 0 ? start.getEpochCause() : NEW);
    }

    private static void needReload(Checkpoint.Table.Builder table, String cause, boolean keepsChanges) {
        table.setKeepsChanges(keepsChanges && (table.getReloadCause().isEmpty() || table.getKeepsChanges()));
        if (table.getReloadCause().isEmpty()) {
            table.setReloadCause(cause);
        }
    }
}
