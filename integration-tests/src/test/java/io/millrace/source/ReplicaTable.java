package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.ByteString;
import io.millrace.agent.source.Step;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plain model of a mirror: one table's rows, rebuilt from changes and ranges. */
final class ReplicaTable {
    final int id;
    final Step.Table described;

    /** Where the next range starts, or null once loaded. */
    @Nullable
    ByteString cursor = Step.START;

    private final Map<ByteString, ByteString> byKey = new HashMap<>();
    private final Multiset<ByteString> bag = HashMultiset.create();
    private final RowDigest digest;

    ReplicaTable(int id, Step.Table described) {
        this.id = id;
        this.described = described;
        this.digest = new RowDigest(described.shape());
    }

    List<ByteString> rows() {
        return List.copyOf(described.shape().isBag() ? bag : byKey.values());
    }

    void add(ByteString row) {
        if (described.shape().isBag()) {
            bag.add(row);
        } else {
            byKey.put(key(row), row);
        }
    }

    /** Applies one cut's changes. Images count, whatever their order; of states, the last wins. */
    void apply(List<Change> changes) {
        Map<ByteString, Integer> net = new HashMap<>();
        for (Change change : changes.stream()
                .sorted(Comparator.comparingLong(Change::ordinal))
                .toList()) {
            switch (change.op()) {
                case INSERT -> net.merge(change.cells(), 1, Integer::sum);
                case DELETE -> net.merge(change.cells(), -1, Integer::sum);
                case PUT -> add(change.cells());
                case REMOVE -> remove(change.cells());
                case TRUNCATE -> {
                    net.clear();
                    byKey.clear();
                    bag.clear();
                }
            }
        }
        net.forEach((row, count) -> times(-count, () -> remove(row)));
        net.forEach((row, count) -> times(count, () -> add(row)));
    }

    private void remove(ByteString row) {
        if (described.shape().isBag()) {
            assertThat(bag.remove(row))
                    .as("a deleted row was in the bag: %s", Replica.text(described.shape(), row))
                    .isTrue();
        } else {
            byKey.remove(key(row));
        }
    }

    private ByteString key(ByteString row) {
        RowBuffer key = new RowBuffer();
        digest.keyCells(row.toByteArray(), 0, row.size(), key);
        for (RowReader cells = new RowReader().reset(key); cells.next(); ) {
            assertThat(cells.hasValue()).as("a key's cell has a value").isTrue();
        }
        digest.key(row.toByteArray(), 0, row.size(), key.clear());
        return ByteString.copyFrom(key.toArray());
    }

    private static void times(int count, Runnable action) {
        for (int i = 0; i < count; i++) {
            action.run();
        }
    }
}
