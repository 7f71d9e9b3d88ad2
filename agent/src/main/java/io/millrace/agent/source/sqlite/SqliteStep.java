package io.millrace.agent.source.sqlite;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Step;
import io.millrace.agent.source.sqlite.Descriptions.Description;
import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One read transaction. */
final class SqliteStep implements Step {
    /** Without WAL the application cannot commit during a step, so a step reads no more changes than this. */
    private static final long BLOCKING_STEP_BYTES = 2 << 20;

    private final long time = Micros.now();
    private final Connection connection;
    private final ChangeLog log;
    private final Descriptions descriptions;
    private final Mark start;
    private final LogReader reader;
    private final long schemaVersion;
    private final Map<TableName, Description> described;

    SqliteStep(
            Connection connection,
            ObjectNames names,
            ChangeLog log,
            Descriptions descriptions,
            List<TableName> captured) {
        this.connection = connection;
        this.log = log;
        this.descriptions = descriptions;
        start = log.mark();
        reader = new LogReader(connection, names, start);
        schemaVersion = Schema.version(connection);
        if (!log.continuesFrom(connection, start)) {
            throw UserException.passing(
                    "Cannot continue from " + names.log() + ": the database was restored, replaced or emptied.",
                    "Let the agent run: it reloads every table.",
                    null);
        }
        described = descriptions.of(connection, schemaVersion, captured);
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public Map<TableName, Table> tables() {
        Map<TableName, Table> tables = new LinkedHashMap<>();
        described.forEach((name, description) -> tables.put(name, description.table()));
        return tables;
    }

    @Override
    public boolean readChanges(Map<TableName, Wanted> wanted, long maxBytes, ChangeSink sink) {
        Long2ObjectMap<Capture> captures = new Long2ObjectOpenHashMap<>();
        described.forEach((name, description) -> {
            if (isWorthDecoding(description.capture(), wanted.get(name), sink)) {
                captures.put(description.capture().number(), description.capture());
            }
        });
        Long2ObjectMap<TableDecoder> decoders = new Long2ObjectOpenHashMap<>();
        boolean all = reader.read(
                number -> {
                    if (!decoders.containsKey(number) && captures.containsKey(number)) {
                        Capture capture = captures.get(number);
                        decoders.put(number, new TableDecoder(connection, capture, wanted.get(nameOf(capture)), sink));
                    }
                    return decoders.get(number);
                },
                blocksWriters() ? Math.min(maxBytes, BLOCKING_STEP_BYTES) : maxBytes);
        for (TableDecoder decoder : decoders.values()) {
            if (decoder.foundUnfitKey()) {
                descriptions.demote(decoder.capture());
                lose(wanted.get(nameOf(decoder.capture())), UnfitKeys.cause(), sink);
                // The cut stays open, so that the reload starts from a step that describes the table as a bag.
                all = false;
            }
        }
        return all;
    }

    @Override
    public @Nullable ByteString readRange(TableName table, ByteString cursor, long maxBytes, RowSink sink) {
        Capture capture = Objects.requireNonNull(described.get(table)).capture();
        Cursor from = Cursor.parse(cursor);
        RowEncoder encoder = new RowEncoder(capture.layout());
        Ranges.End end = new Ranges(capture.layout())
                .readRows(connection, from == null ? null : from.position(), maxBytes, values -> {
                    boolean fit = encoder.encodeRow(values);
                    if (fit) {
                        sink.row(encoder.row());
                    }
                    return fit;
                });
        if (end.refused()) {
            descriptions.demote(capture);
            throw UserException.passing(
                    "Cannot read " + table + " by its key: " + UnfitKeys.cause() + ".",
                    "Let the agent run: it reloads the table.",
                    null);
        }
        Value[] last = end.last();
        return last == null ? null : new Cursor(schemaVersion, last).toBytes();
    }

    @Override
    public boolean consumed() {
        return !reader.mark().equals(start);
    }

    @Override
    public byte[] mark() {
        return reader.mark().toBytes();
    }

    @Override
    public void commit() {
        close();
        log.advance(reader.mark(), reader.bytes());
    }

    @Override
    public void close() {
        Sql.run(connection::close);
    }

    private boolean isWorthDecoding(Capture capture, @Nullable Wanted wanted, ChangeSink sink) {
        boolean carried = wanted != null && wanted.past() != null && capture.number() != 0;
        if (!capture.recording() && !carried) {
            lose(wanted, "its triggers are missing or out of date", sink);
            return false;
        }
        if (wanted == null) {
            return !capture.layout().bag() && !capture.layout().table().isKeyedByRowid();
        }
        Cursor cursor = wanted.cursor() == null ? null : Cursor.parse(wanted.cursor());
        if (cursor != null && cursor.isStale(capture.layout(), schemaVersion)) {
            lose(wanted, "VACUUM or a schema change may have renumbered its rows during a reload", sink);
            return false;
        }
        return true;
    }

    private boolean blocksWriters() {
        return !Sql.query(connection, "PRAGMA journal_mode", row -> row.getString(1))
                .contains("wal");
    }

    private static void lose(@Nullable Wanted wanted, String cause, ChangeSink sink) {
        if (wanted != null) {
            sink.lost(wanted.id(), cause);
        }
    }

    private static TableName nameOf(Capture capture) {
        return Schema.tableName(capture.layout().table().name());
    }
}
