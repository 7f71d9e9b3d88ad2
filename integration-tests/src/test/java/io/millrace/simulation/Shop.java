package io.millrace.simulation;

import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.UserException;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A source of two tables, each of a key and a value. Its steps read as little of the log, and of a table, as they like. */
final class Shop implements Source {
    static final List<TableName> TABLES =
            List.of(new TableName("public", "a", true), new TableName("public", "b", true));

    private static final int KEYS = 6;

    /** One image of a row. Its ordinal is never used again, even after a restore. */
    record Image(Op op, TableName table, long transaction, long ordinal, long time, long key, long value) {}

    /** Each state that a snapshot has seen, with how many transactions had been committed each time. */
    final Map<Map<TableName, Map<Long, Long>>, NavigableSet<Long>> states = new HashMap<>();

    final List<Image> written = new ArrayList<>();
    long time = 1_700_000_000_000_000L;

    private final Faults faults;
    private final Random random;
    private Map<TableName, Map<Long, Long>> rows = new HashMap<>();
    private List<Image> log = new ArrayList<>();
    private long mark;
    private long storage;
    private long counter;
    private long transactions;

    /** A restore ends the agent's connection. */
    private boolean restored;

    Shop(Faults faults, Random random) {
        this.faults = faults;
        this.random = random;
        TABLES.forEach(table -> rows.put(table, new TreeMap<>(Map.of(0L, 0L, 2L, 0L, 3L, 0L))));
    }

    static Map<TableName, Map<Long, Long>> copy(Map<TableName, Map<Long, Long>> tables) {
        return tables.entrySet().stream().collect(toMap(Map.Entry::getKey, table -> new TreeMap<>(table.getValue())));
    }

    Map<TableName, Map<Long, Long>> rows() {
        return rows;
    }

    boolean isDrained() {
        return log.isEmpty();
    }

    /** A transaction that changes a row of each table. */
    void trade() {
        long transaction = ++counter;
        transactions++;
        for (TableName table : TABLES) {
            long key = random.nextInt(KEYS);
            Long old = rows.get(table).remove(key);
            if (old != null) {
                record(new Image(Op.DELETE, table, transaction, ++counter, ++time, key, old));
            }
            if (old == null || random.nextInt(4) > 0) {
                rows.get(table).put(key, transaction);
                record(new Image(Op.INSERT, table, transaction, ++counter, ++time, key, transaction));
            }
        }
    }

    /** A change that fires no trigger. */
    void truncate() {
        rows.get(TABLES.get(random.nextInt(TABLES.size()))).clear();
        storage = ++counter;
    }

    /** Returns what puts the source back as it now is. */
    Runnable backUp() {
        Map<TableName, Map<Long, Long>> oldRows = copy(rows);
        List<Image> oldLog = List.copyOf(log);
        long oldMark = mark;
        long oldStorage = storage;
        return () -> {
            rows = copy(oldRows);
            log = new ArrayList<>(oldLog);
            mark = oldMark;
            storage = oldStorage;
            restored = true;
        };
    }

    @Override
    public List<TableName> tables() {
        return TABLES;
    }

    @Override
    public String installScript(List<TableName> tables) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void install(List<TableName> tables) {}

    @Override
    public String uninstallScript(List<TableName> tables) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void uninstall(List<TableName> tables) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<TableName> installed() {
        return TABLES;
    }

    @Override
    public boolean resume(byte[] wanted) {
        faults.around(() -> restored = false);
        return Longs.fromByteArray(wanted) == mark;
    }

    @Override
    public byte[] restart() {
        faults.around(() -> {
            restored = false;
            mark = ++counter;
        });
        return Longs.toByteArray(mark);
    }

    @Override
    public boolean hasChanges() {
        return !log.isEmpty();
    }

    @Override
    public Step open(List<TableName> captured, Set<TableName> toRead) {
        if (restored) {
            throw UserException.passing("Cannot go on: the connection was closed.", "", null);
        }
        faults.around(() ->
                states.computeIfAbsent(copy(rows), state -> new TreeSet<>()).add(transactions));
        return new Snapshot();
    }

    @Override
    public void purge(boolean leaving) {}

    @Override
    public void close() {}

    private void record(Image image) {
        log.add(image);
        written.add(image);
    }

    private static RowBuffer cells(long key, long value) {
        return new RowBuffer(24).longCell(key).longCell(value);
    }

    /** No transaction commits while one is open, which a snapshot would not see anyway. */
    private final class Snapshot implements Step {
        private final long next = ++counter;
        private final List<Image> consumed = new ArrayList<>();

        @Override
        public long time() {
            return time;
        }

        @Override
        public Map<TableName, Table> tables() {
            List<Column> columns = List.of(
                    new Column(1, "key", ColumnType.of(Kind.INT64)), new Column(2, "value", ColumnType.of(Kind.INT64)));
            Map<TableName, Table> tables = new LinkedHashMap<>();
            Fingerprint fingerprint = new Fingerprint(Map.of(Fingerprint.Aspect.STORAGE, storage));
            TABLES.forEach(name -> tables.put(
                    name,
                    new Table(
                            new TableShape(name, 1, columns, List.of(0), false),
                            fingerprint,
                            true,
                            KEYS,
                            columns.size())));
            return tables;
        }

        @Override
        public boolean readChanges(Map<TableName, Wanted> wanted, long maxBytes, ChangeSink sink) {
            List<Image> visible = new ArrayList<>(log);
            Collections.shuffle(visible, random);
            int count =
                    visible.isEmpty() || random.nextInt(3) > 0 ? visible.size() : 1 + random.nextInt(visible.size());
            faults.around(() -> {
                for (Image image : visible.subList(0, count)) {
                    consumed.add(image);
                    RowBuffer row = cells(image.key(), image.value());
                    if (wanted.containsKey(image.table())) {
                        sink.change(
                                image.op(),
                                wanted.get(image.table()).id(),
                                image.transaction(),
                                image.ordinal(),
                                image.time(),
                                row.array(),
                                0,
                                row.size());
                    }
                }
            });
            return count == visible.size();
        }

        @Override
        public ByteString readRange(TableName table, ByteString cursor, long maxBytes, RowSink sink) {
            long first = cursor.isEmpty() ? 0 : Longs.fromByteArray(cursor.toByteArray());
            long end = first + 1 + random.nextInt(KEYS);
            faults.around(() -> rows.get(table).forEach((key, value) -> {
                if (key >= first && key < end) {
                    sink.row(cells(key, value));
                }
            }));
            return end >= KEYS ? null : ByteString.copyFrom(Longs.toByteArray(end));
        }

        @Override
        public boolean consumed() {
            return !consumed.isEmpty();
        }

        @Override
        public byte[] mark() {
            return Longs.toByteArray(next);
        }

        @Override
        public void commit() {
            faults.around(() -> {
                log.removeAll(consumed);
                mark = next;
            });
        }

        @Override
        public void close() {}
    }
}
