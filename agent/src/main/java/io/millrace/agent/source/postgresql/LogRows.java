package io.millrace.agent.source.postgresql;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Step;
import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.proto.Micros;
import io.millrace.proto.batch.Op;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns rows of the log into changes. */
final class LogRows implements RowSink {
    private static final String FIXED_COLUMNS = "transaction_id, ordinal, changed_at, relation, by_parent";

    /** Where the values of the fixed columns lie, each behind its length. */
    private static final int TRANSACTION = 4;

    private static final int ORDINAL = 16;
    private static final int TIME = 28;
    private static final int RELATION = 40;
    private static final int BY_PARENT = 48;
    private static final int FIXED_BYTES = 49;
    private static final long ALL_PAGES = Long.MAX_VALUE;

    /** A wanted relation. Its decoder is made when first needed, as most tables have no change in most steps. */
    private final class Target {
        private final int id;
        private final Step.@Nullable Past past;
        private final long firstUnreadPage;
        private final Description table;
        private final Relation relation;
        private @Nullable ImageDecoder decoder;
        private @Nullable OlderImages older;

        Target(Step.Wanted wanted, Description table, Relation relation) {
            ByteString cursor = wanted.cursor();
            this.id = wanted.id();
            this.past = wanted.past();
            this.firstUnreadPage = cursor != null && table.shape().isBag() ? PageRange.firstUnread(cursor) : ALL_PAGES;
            this.table = table;
            this.relation = relation;
        }

        void decode(byte[] image, int offset, int length) {
            if (past == null) {
                decoder().decode(image, offset, length, emitter);
                return;
            }
            if (older == null) {
                older = new OlderImages(table, relation, past);
            }
            RowBuffer rewritten = older.rewrite(image, offset, length);
            if (rewritten != null) {
                decoder().decode(rewritten.array(), 0, rewritten.size(), emitter);
            }
        }

        private ImageDecoder decoder() {
            if (decoder == null) {
                decoder = new ImageDecoder(table, relation, space);
            }
            return decoder;
        }
    }

    private final ChangeSink sink;
    private final int[] relations;
    private final Target[] targets;
    private final boolean withPlaces;
    private final Set<Integer> lost = new HashSet<>();
    private final ImageDecoder.Space space = new ImageDecoder.Space();
    private final RowReader cell = new RowReader();
    private final RowSink emitter = this::emit;
    private Op op = Op.INSERT;
    private int table;
    private long transaction;
    private long ordinal;
    private long time;

    LogRows(Map<TableName, Step.Wanted> wanted, Map<TableName, Catalog.Entry> tables, ChangeSink sink) {
        this.sink = sink;
        Map<Integer, Target> byRelation = new TreeMap<>();
        wanted.forEach((name, want) -> {
            Catalog.Entry entry = tables.get(name);
            if (entry != null) {
                for (Relation relation : entry.description().relations()) {
                    byRelation.put((int) relation.id(), new Target(want, entry.description(), relation));
                }
            }
        });
        relations = byRelation.keySet().stream().mapToInt(Integer::intValue).toArray();
        targets = byRelation.values().toArray(Target[]::new);
        withPlaces = byRelation.values().stream().anyMatch(target -> target.firstUnreadPage != ALL_PAGES);
    }

    /** With no table wanted the images stay in the server. */
    String selectList() {
        if (targets.length == 0) {
            return FIXED_COLUMNS;
        }
        return FIXED_COLUMNS + (withPlaces ? ", old_place, old_row, new_place, new_row" : ", old_row, new_row");
    }

    @Override
    public void row(byte[] bytes, int offset, int length) {
        int relation = BigEndian.getInt(bytes, offset + RELATION);
        if (relation == 0) {
            sink.incomplete(BigEndian.getLong(bytes, offset + TRANSACTION));
        }
        int found = Arrays.binarySearch(relations, relation);
        if (found < 0
                || (bytes[offset + BY_PARENT] != 0)
                        != targets[found].table.root().partitioned()) {
            return;
        }
        Target target = targets[found];
        table = target.id;
        transaction = BigEndian.getLong(bytes, offset + TRANSACTION);
        if (target.past != null && target.relation.authors().contains(transaction & 0xFFFF_FFFFL)) {
            // A migration's own writes may have been undone where no trigger saw it. The reload has their result.
            return;
        }
        ordinal = BigEndian.getLong(bytes, offset + ORDINAL);
        time = BigEndian.getLong(bytes, offset + TIME) + Micros.CELL_EPOCH;
        cell.reset(bytes, offset + FIXED_BYTES, length - FIXED_BYTES);
        try {
            boolean hasOld = nextImage(target, Op.DELETE);
            boolean hasNew = nextImage(target, Op.INSERT);
            if (!hasOld && !hasNew) {
                lose("a row was too large, or the trigger could not record it");
            }
        } catch (UndecodableException e) {
            lose(String.valueOf(e.getMessage()));
        }
    }

    private boolean nextImage(Target target, Op imageOp) {
        long page = withPlaces && cell.next() && cell.hasValue() ? Place.page(cell.array(), cell.offset()) : 0;
        if (!cell.next() || cell.isNull()) {
            return false;
        }
        if (page < target.firstUnreadPage) {
            op = imageOp;
            target.decode(cell.array(), cell.offset(), cell.length());
        }
        return true;
    }

    private void emit(byte[] row, int offset, int length) {
        sink.change(op, table, transaction, ordinal, time, row, offset, length);
    }

    private void lose(String cause) {
        if (lost.add(table)) {
            sink.lost(table, cause);
        }
    }
}
