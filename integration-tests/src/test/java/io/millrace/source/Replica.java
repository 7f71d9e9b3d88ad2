package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Drives a source as capture does, and keeps what a warehouse would. */
public final class Replica {
    /** More than any test's data. */
    public static final long UNBOUNDED = 1L << 30;

    private final List<TableName> captured;
    private final Map<TableName, ReplicaTable> tables = new LinkedHashMap<>();
    private final List<Change> openCut = new ArrayList<>();
    private final List<String> reloads = new ArrayList<>();
    private List<Change> lastCut = List.of();
    private Source source;
    private byte[] mark;
    private int lastId;
    private boolean unrecorded;

    /** Installs capture and starts afresh. Nothing is loaded yet. */
    public Replica(Source source, List<TableName> captured) {
        this.source = source;
        this.captured = captured;
        source.install(captured);
        mark = source.restart();
    }

    /** A row's cells with {@code |} between them. A misfit is {@code misfit:} and its text. */
    public static String text(TableShape shape, ByteString row) {
        StringJoiner text = new StringJoiner("|");
        RowReader cells = new RowReader().reset(row.toByteArray(), 0, row.size());
        for (int place = 0; cells.next(); place++) {
            text.add((cells.isMisfit() ? "misfit:" : "")
                    + CellText.of(shape.columns().get(place).type(), cells));
        }
        return text.toString();
    }

    /** Goes on with another source, as a new process would. */
    public void moveTo(Source next) {
        assertThat(next.resume(mark)).as("resumed").isTrue();
        source = next;
    }

    /** As {@link #moveTo(Source)}, from an earlier mark. */
    public void moveTo(Source next, byte[] earlier) {
        mark = earlier.clone();
        moveTo(next);
    }

    public byte[] mark() {
        return mark.clone();
    }

    /** Each reload after a table's first load, as {@code table: cause}. */
    public List<String> reloads() {
        return List.copyOf(reloads);
    }

    public TableShape shape(String table) {
        return table(table).described.shape();
    }

    /** The table's rows as {@link #text}, in no order. */
    public List<String> rows(String table) {
        return cells(table).stream().map(row -> text(shape(table), row)).toList();
    }

    public List<ByteString> cells(String table) {
        return table(table).rows();
    }

    public boolean isLoaded() {
        return !unrecorded && tables.values().stream().allMatch(table -> table.cursor == null);
    }

    /** The changes of the last cut that closed. */
    public List<Change> lastCut() {
        return lastCut;
    }

    /** Steps until all that is committed is here, and returns the last cut's changes. */
    public List<Change> sync() {
        for (int steps = 0; !step(UNBOUNDED, UNBOUNDED) || !isLoaded(); steps++) {
            assertThat(steps).as("steps to catch up").isLessThan(1000);
        }
        return lastCut;
    }

    /** Takes one step, with one range of each table that is loading, then mends triggers. True if it closed the cut. */
    public boolean step(long changeBytes, long rangeBytes) {
        boolean closed;
        List<TableName> present;
        try (Step step = source.open(captured, Set.copyOf(captured))) {
            Map<TableName, Step.Table> described = step.tables();
            present = List.copyOf(described.keySet());
            unrecorded = described.values().stream().anyMatch(table -> !table.recording());
            for (TableName name : List.copyOf(tables.keySet())) {
                Step.Table now = described.get(name);
                if (now == null
                        || !now.fingerprint().equals(tables.get(name).described.fingerprint())) {
                    drop(name, "its fingerprint changed");
                }
            }
            closed = readChanges(step, changeBytes);
            if (closed) {
                closeCut(step, rangeBytes);
            }
            byte[] next = step.mark();
            step.commit();
            mark = next;
        }
        if (unrecorded) {
            source.install(present);
        }
        return closed;
    }

    private boolean readChanges(Step step, long maxBytes) {
        Map<TableName, Step.Wanted> wanted = new HashMap<>();
        Map<Integer, TableShape> shapes = new HashMap<>();
        tables.forEach((name, table) -> {
            wanted.put(name, new Step.Wanted(table.id, table.cursor));
            shapes.put(table.id, table.described.shape());
        });
        Map<TableName, String> lost = new HashMap<>();
        boolean closed = step.readChanges(wanted, maxBytes, new ChangeSink() {
            @Override
            public void change(
                    Op op, int table, long transaction, long ordinal, long time, byte[] row, int offset, int length) {
                TableShape shape = shapes.get(table);
                ByteString cells = ByteString.copyFrom(row, offset, length);
                openCut.add(
                        new Change(op, shape.name().toString(), transaction, ordinal, time, text(shape, cells), cells));
            }

            @Override
            public void lost(int table, String cause) {
                lost.put(shapes.get(table).name(), cause);
            }
        });
        lost.forEach(this::drop);
        return closed;
    }

    private void closeCut(Step step, long rangeBytes) {
        lastCut = List.copyOf(openCut);
        openCut.clear();
        step.tables().forEach((name, described) -> {
            if (described.recording()) {
                ReplicaTable table = tables.computeIfAbsent(name, unused -> new ReplicaTable(++lastId, described));
                table.apply(lastCut.stream()
                        .filter(change -> change.table().equals(name.toString()))
                        .toList());
                if (table.cursor != null) {
                    table.cursor = step.readRange(
                            name,
                            table.cursor,
                            rangeBytes,
                            (row, offset, length) -> table.add(ByteString.copyFrom(row, offset, length)));
                }
            }
        });
    }

    private void drop(TableName name, String cause) {
        tables.remove(name);
        openCut.removeIf(change -> change.table().equals(name.toString()));
        reloads.add(name + ": " + cause);
    }

    private ReplicaTable table(String name) {
        return tables.entrySet().stream()
                .filter(table -> table.getKey().toString().equals(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new AssertionError("The replica has no table " + name));
    }
}
