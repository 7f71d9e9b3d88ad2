package io.millrace.agent.source.postgresql;

/** Chooses how many rows or pages to ask for next, so as to end near a budget of bytes in few queries. */
final class Pace {
    private static final long PAGE_BYTES = 8192;
    private static final int GROWTH = 8;

    private final long most;
    private long ceiling = 16;
    private long bytesEach = PAGE_BYTES;

    private Pace(long most) {
        this.most = most;
    }

    static Pace ofRows() {
        return new Pace(131_072);
    }

    static Pace ofPages() {
        return new Pace(2048);
    }

    long next(long bytesLeft) {
        return Math.max(1, Math.min(ceiling, bytesLeft / bytesEach));
    }

    /** Grows by steps, because the next stretch may be much denser than an empty or narrow one. */
    void observe(long count, long bytes) {
        if (count > 0) {
            bytesEach = Math.max(bytes / count + 1, bytesEach / GROWTH);
            ceiling = Math.min(most, Math.max(ceiling, count * GROWTH));
        }
    }
}
