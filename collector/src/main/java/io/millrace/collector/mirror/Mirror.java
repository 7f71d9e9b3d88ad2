package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What the catalog knows of one mirror. A load changes it in memory, and {@link Mirrors} stores it with that load. */
public final class Mirror {
    /** Names are stored. */
    public enum State {
        CURRENT,
        LOADING,
        DEPARTED
    }

    final Table table;

    /** Names its indexes and scratch tables. Unique within its source. */
    final int number;

    TableShape shape;

    /** In the order of the shape's columns. */
    List<MirrorColumn> columns = List.of();

    List<MirrorColumn> dropped = List.of();

    /** What batches call the table in this epoch, or 0. */
    int streamId;

    State state = State.LOADING;
    String detail = "";

    /** Whether its first load has ended. */
    boolean loaded;

    /** Until this is so the mirror has had nothing but ranges, so the rows of the next range are all new. */
    boolean indexed;

    /** The history table's name, or empty. */
    String history = "";

    /** Whether the history is being kept current. */
    boolean recording;

    boolean hasInsertTime;
    boolean hasDeleteTime;

    /** The source time from which its history is complete. */
    long recordedSince;

    /** Whether the load under way created its table. This is not stored. */
    boolean isNew;

    boolean hasMisfits;
    long lastRowId;

    Mirror(Table table, int number, TableShape shape) {
        this.table = table;
        this.number = number;
        this.shape = shape;
    }

    public Table table() {
        return table;
    }

    public TableShape shape() {
        return shape;
    }

    public int streamId() {
        return streamId;
    }

    public State state() {
        return state;
    }

    public String detail() {
        return detail;
    }

    public boolean isLoaded() {
        return loaded;
    }

    public boolean isBag() {
        return shape.isBag();
    }

    public boolean hasMisfits() {
        return hasMisfits;
    }

    public boolean isRecording() {
        return recording;
    }

    public boolean hasInsertTime() {
        return hasInsertTime;
    }

    public boolean hasDeleteTime() {
        return hasDeleteTime;
    }

    public long recordedSince() {
        return recordedSince;
    }

    /** The added columns that the config calls for and it does not yet have. */
    public List<StoredColumn> lacking(Needs needs) {
        List<StoredColumn> lacking = new ArrayList<>();
        if (needs.insertTime() && !hasInsertTime) {
            lacking.add(Added.INSERTED_AT);
        }
        if (needs.deletes() == CollectorConfig.Deletes.FLAG && !hasDeleteTime) {
            lacking.add(Added.DELETED_AT);
        }
        return lacking;
    }

    /** For a FROM clause: its rows, less those that are flagged as deleted. */
    public String liveRows(Dialect dialect) {
        return hasDeleteTime
                ? "(SELECT * FROM " + dialect.name(table) + " WHERE _deleted_at IS NULL)"
                : dialect.name(table);
    }

    public Table historyTable() {
        return new Table(table.schema(), history);
    }

    public List<MirrorColumn> columns() {
        return columns;
    }

    /** The source's columns, in cell order. */
    public List<StoredColumn> stored() {
        return columns.stream().map(MirrorColumn::stored).toList();
    }

    /** The key's columns, in the key's order; none for a bag. */
    public List<MirrorColumn> keyColumns() {
        return shape.key().stream().map(columns::get).toList();
    }

    /** What tells its rows apart: the key, or a bag's row id. */
    public List<StoredColumn> key() {
        return isBag()
                ? List.of(Added.ROW_ID)
                : keyColumns().stream().map(MirrorColumn::stored).toList();
    }

    /** The key's columns in the order that {@link RowDigest#keyCells} gives them. */
    public List<StoredColumn> keyCells() {
        return shape.key().stream()
                .sorted()
                .map(place -> columns.get(place).stored())
                .toList();
    }

    /** Shows cells from {@link RowDigest#keyCells}, as in {@code id=7}. */
    public String describeKey(RowReader cells) {
        StringJoiner text = new StringJoiner(", ");
        for (StoredColumn column : keyCells()) {
            if (cells.next()) {
                text.add(column.name() + "=" + CellText.of(column.type(), cells));
            }
        }
        return text.toString();
    }

    /** The added columns that each written row gets, in order. */
    public List<StoredColumn> added() {
        List<StoredColumn> added = new ArrayList<>(List.of(Added.CHANGED_AT, Added.LOADED_AT));
        if (hasInsertTime) {
            added.add(Added.INSERTED_AT);
        }
        if (hasDeleteTime) {
            added.add(Added.DELETED_AT);
        }
        if (isBag()) {
            added.addAll(List.of(Added.ROW_ID, Added.ROW_HASH));
        }
        return added;
    }

    /** The name of one of its indexes or scratch tables. */
    String own(String purpose) {
        return "millrace_" + number + "_" + purpose;
    }

    /** During a reload of a mirror that has rows: the keys that the source has been seen to have. */
    Table seenKeys() {
        return new Table(Bookkeeping.SCHEMA, "seen_" + table.schema() + "_" + number);
    }

    /** Whether it is being reloaded in place, so that only what differs changes. */
    boolean isComparing() {
        return state == State.LOADING && loaded && !isBag();
    }
}
