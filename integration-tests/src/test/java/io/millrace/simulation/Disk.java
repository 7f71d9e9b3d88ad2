package io.millrace.simulation;

import io.millrace.agent.buffer.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A store that keeps only some first part of its unsynced writes whenever it is opened, as after a power cut. */
final class Disk implements Store {
    private final Faults faults;
    private final Random random;
    private final List<Consumer<NavigableMap<byte[], byte[]>>> unsynced = new ArrayList<>();
    private NavigableMap<byte[], byte[]> durable = new TreeMap<>(Arrays::compareUnsigned);
    private NavigableMap<byte[], byte[]> visible = new TreeMap<>(durable);

    Disk(Faults faults, Random random) {
        this.faults = faults;
        this.random = random;
    }

    /** Returns what puts the disk back as it now is. */
    Runnable backUp() {
        NavigableMap<byte[], byte[]> copy = new TreeMap<>(durable);
        return () -> replace(new TreeMap<>(copy));
    }

    void lose() {
        replace(new TreeMap<>(Arrays::compareUnsigned));
    }

    /** Flips a bit of a stored batch or checkpoint. The other values are short, and left to RocksDB's own checksums. */
    void damage() {
        List<byte[]> keys = visible.keySet().stream()
                .filter(key -> visible.get(key).length > 16)
                .toList();
        if (!keys.isEmpty()) {
            byte[] key = keys.get(random.nextInt(keys.size()));
            byte[] value = visible.get(key).clone();
            value[value.length - 1] ^= 1;
            visible.put(key, value);
            durable.computeIfPresent(key, (same, old) -> value);
        }
    }

    @Override
    public void open() {
        faults.around(() -> {
            unsynced.subList(0, random.nextInt(unsynced.size() + 1)).forEach(write -> write.accept(durable));
            replace(durable);
        });
    }

    @Override
    public void erase() {
        faults.around(this::lose);
    }

    @Override
    public byte[] get(byte[] key) {
        return visible.get(key);
    }

    @Override
    public void write(boolean sync, Consumer<Edit> changes) {
        List<Consumer<NavigableMap<byte[], byte[]>>> edits = new ArrayList<>();
        changes.accept(new Edit() {
            @Override
            public void put(byte[] key, byte[] value) {
                edits.add(map -> map.put(key, value));
            }

            @Override
            public void delete(byte[] key) {
                edits.add(map -> map.remove(key));
            }

            @Override
            public void deleteRange(byte[] from, byte[] to) {
                edits.add(map -> map.subMap(from, to).clear());
            }
        });
        Consumer<NavigableMap<byte[], byte[]>> write = map -> edits.forEach(edit -> edit.accept(map));
        faults.around(() -> {
            write.accept(visible);
            unsynced.add(write);
        });
        if (sync) {
            faults.around(() -> {
                unsynced.forEach(waiting -> waiting.accept(durable));
                unsynced.clear();
            });
        }
    }

    @Override
    public void reclaim() {}

    @Override
    public long room() {
        return Long.MAX_VALUE;
    }

    @Override
    public void close() {}

    private void replace(NavigableMap<byte[], byte[]> content) {
        unsynced.clear();
        durable = content;
        visible = new TreeMap<>(content);
    }
}
