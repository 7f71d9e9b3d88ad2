package io.millrace.collector.warehouse;

/** The rows that one load wrote to one table. */
public final class Counts {
    public long inserted;
    public long updated;
    public long deleted;

    public boolean isZero() {
        return inserted == 0 && updated == 0 && deleted == 0;
    }
}
