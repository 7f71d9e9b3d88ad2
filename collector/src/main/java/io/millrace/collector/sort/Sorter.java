package io.millrace.collector.sort;

import io.millrace.proto.row.RowBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Brings together the entries of each table and group, in order of rank, spilling to disk past a budget of memory. */
public final class Sorter implements AutoCloseable {
    /** A rank is compared as unsigned bytes. */
    public static final int RANK_BYTES = 12;

    /** Where and when sorters spill. */
    public record Space(Path folder, long memoryBytes) {}

    private final Space space;
    private final List<FileRun> spilled = new ArrayList<>();
    private MemoryRun memory = new MemoryRun();

    public Sorter(Space space) {
        this.space = space;
    }

    /** Adds an entry whose first {@code groupLength} bytes are its group; see {@link Entries}. */
    public void add(int table, RowBuffer entry, int groupLength) {
        memory.add(table, entry, groupLength);
        if (memory.size() > space.memoryBytes()) {
            spilled.add(new FileRun(space.folder(), memory.sorted()));
            memory = new MemoryRun();
        }
    }

    /** Ends adding. */
    public Entries sorted() {
        if (spilled.isEmpty()) {
            return memory.sorted();
        }
        List<Entries> runs = new ArrayList<>(spilled);
        runs.add(memory.sorted());
        return new MergedRuns(runs);
    }

    @Override
    public void close() {
        spilled.forEach(FileRun::close);
    }
}
