package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@code millrace.mirrors} and {@code millrace.column_map}. */
public final class Mirrors {
    private record Mapped(Table mirror, MirrorColumn column, int keyPlace, boolean dropped) {}

    private static final String OF_ONE = " WHERE source = ? AND mirror = ?";

    private Mirrors() {}

    /** The mirrors of one source, or with null of all, in order of name. */
    public static List<Mirror> read(Work work, @Nullable String source) {
        String filter = source == null ? "" : " WHERE source = ?";
        Object[] parameters = source == null ? new Object[0] : new Object[] {source};
        Map<Table, List<Mapped>> columns = work
                .session()
                .query(
                        "SELECT * FROM " + work.name(Bookkeeping.COLUMN_MAP) + filter + " ORDER BY place",
                        Mirrors::mapped,
                        parameters)
                .stream()
                .collect(Collectors.groupingBy(Mapped::mirror));
        return work.session()
                .query(
                        "SELECT * FROM " + work.name(Bookkeeping.MIRRORS) + filter + " ORDER BY source, mirror",
                        row -> mirror(row, columns.getOrDefault(table(row), List.of())),
                        parameters);
    }

    static void save(Work work, Mirror mirror) {
        Table table = mirror.table;
        TableName name = mirror.shape.name();
        work.session().update("DELETE FROM " + work.name(Bookkeeping.MIRRORS) + OF_ONE, table.schema(), table.name());
        Bookkeeping.insert(
                work,
                Bookkeeping.MIRRORS,
                table.schema(),
                table.name(),
                mirror.number,
                mirror.history,
                name.schema(),
                name.name(),
                name.inDefaultSchema(),
                mirror.streamId,
                mirror.shape.lineage(),
                mirror.shape.keyDeferred(),
                mirror.state.name(),
                mirror.detail,
                mirror.loaded,
                mirror.indexed,
                mirror.recording,
                mirror.hasInsertTime,
                mirror.hasMisfits,
                mirror.lastRowId,
                mirror.hasDeleteTime,
                mirror.recordedSince);
    }

    static void saveColumns(Work work, Mirror mirror) {
        Table table = mirror.table;
        work.session()
                .update("DELETE FROM " + work.name(Bookkeeping.COLUMN_MAP) + OF_ONE, table.schema(), table.name());
        List<MirrorColumn> all =
                Stream.concat(mirror.columns.stream(), mirror.dropped.stream()).toList();
        for (int place = 0; place < all.size(); place++) {
            MirrorColumn column = all.get(place);
            ColumnType type = column.source().type();
            Bookkeeping.insert(
                    work,
                    Bookkeeping.COLUMN_MAP,
                    table.schema(),
                    table.name(),
                    column.name(),
                    column.historyName(),
                    column.source().name(),
                    column.source().id(),
                    place + 1,
                    mirror.shape.key().indexOf(place) + 1,
                    place >= mirror.columns.size(),
                    type.kind().name(),
                    type.precision(),
                    type.scale(),
                    type.nativeName(),
                    type.array());
        }
    }

    private static Table table(ResultSet row) throws SQLException {
        return new Table(row.getString("source"), row.getString("mirror"));
    }

    private static Mapped mapped(ResultSet row) throws SQLException {
        ColumnType type = new ColumnType(
                Kind.valueOf(row.getString("kind")),
                row.getInt("digits"),
                row.getInt("decimals"),
                row.getString("native_type"),
                row.getBoolean("is_array"));
        Column source = new Column(row.getInt("source_id"), row.getString("source_column"), type);
        MirrorColumn column = new MirrorColumn(source, row.getString("mirror_column"), row.getString("history_column"));
        return new Mapped(table(row), column, row.getInt("key_place"), row.getBoolean("dropped"));
    }

    private static Mirror mirror(ResultSet row, List<Mapped> all) throws SQLException {
        List<Mapped> live = all.stream().filter(column -> !column.dropped()).toList();
        List<Integer> key = IntStream.range(0, live.size())
                .filter(place -> live.get(place).keyPlace() > 0)
                .boxed()
                .sorted(Comparator.comparingInt(place -> live.get(place).keyPlace()))
                .toList();
        TableShape shape = new TableShape(
                new TableName(
                        row.getString("source_schema"),
                        row.getString("source_table"),
                        row.getBoolean("in_default_schema")),
                row.getLong("lineage"),
                live.stream().map(mapped -> mapped.column().source()).toList(),
                key,
                row.getBoolean("key_deferred"));
        Mirror mirror = new Mirror(table(row), row.getInt("number"), shape);
        mirror.columns = live.stream().map(Mapped::column).toList();
        mirror.dropped =
                all.stream().filter(Mapped::dropped).map(Mapped::column).toList();
        mirror.streamId = row.getInt("stream_id");
        mirror.state = Mirror.State.valueOf(row.getString("state"));
        mirror.detail = row.getString("detail");
        mirror.loaded = row.getBoolean("loaded");
        mirror.indexed = row.getBoolean("indexed");
        mirror.history = row.getString("history");
        mirror.recording = row.getBoolean("recording");
        mirror.hasInsertTime = row.getBoolean("has_insert_time");
        mirror.hasMisfits = row.getBoolean("has_misfits");
        mirror.lastRowId = row.getLong("last_row_id");
        mirror.hasDeleteTime = row.getBoolean("has_delete_time");
        mirror.recordedSince = row.getLong("recorded_since");
        return mirror;
    }
}
