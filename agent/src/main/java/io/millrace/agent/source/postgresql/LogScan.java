package io.millrace.agent.source.postgresql;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.sql.Connection;
import java.util.UUID;

/**
 * One step's pass over the log. It starts where an unfinished step stopped and wraps round, so a long backlog is read
 * once, and the pass that gets all the way round has seen everything in its snapshot.
 */
final class LogScan {
    private final Connection connection;
    private final String log;
    private final Position from;
    private final String snapshot;
    private final long pages;
    private final long firstPage;
    private final Pace pace = Pace.ofPages();
    private long covered;
    private final RangeSet<Long> found = TreeRangeSet.create();
    private long wastedNanos;
    private long endNanos = System.nanoTime();

    /** The log's size must have been taken after the snapshot, and the last sweep must have been purged before it. */
    LogScan(Connection connection, String log, Position from, String snapshot, long pages) {
        this.connection = connection;
        this.log = log;
        this.from = from;
        this.snapshot = snapshot;
        this.pages = pages;
        Position.Sweep last = from.sweep();
        this.firstPage = last != null && last.nextPage() < pages ? last.nextPage() : 0;
    }

    /** Returns whether every page has now been read. */
    boolean read(LogRows rows, long maxBytes) {
        String select =
                "SELECT " + rows.selectList() + " FROM " + log + " WHERE NOT " + Position.visibleIn(from.settled());
        for (long bytesLeft = Math.max(1, maxBytes); covered < pages && bytesLeft > 0; ) {
            long page = (firstPage + covered) % pages;
            long count = Math.min(pace.next(bytesLeft), pages - Math.max(page, covered));
            long startNanos = System.nanoTime();
            long bytes = BinaryCopy.read(connection, select + " AND " + SqlText.pages(page, page + count), rows)
                    .bytes();
            pace.observe(count, bytes);
            covered += count;
            bytesLeft -= bytes;
            endNanos = System.nanoTime();
            if (bytes > 0) {
                found.add(Range.closedOpen(page, page + count));
            } else {
                wastedNanos += endNanos - startNanos;
            }
        }
        return covered == pages;
    }

    /** The runs of pages in which it has found changes. */
    RangeSet<Long> found() {
        return found;
    }

    long pages() {
        return pages;
    }

    /**
     * An old transaction keeps purged rows in the log, and each pass must step over them. Resting for as long as that took
     * holds it to half a core.
     */
    boolean callsForRest() {
        return System.nanoTime() - endNanos < wastedNanos;
    }

    /** The position after what has been read so far. */
    Position reached(UUID token) {
        if (covered == pages) {
            return new Position(token, from.origin(), snapshot, null);
        }
        Position.Sweep sweep =
                covered == 0 ? from.sweep() : new Position.Sweep(snapshot, firstPage, (firstPage + covered) % pages);
        return new Position(token, from.origin(), from.settled(), sweep);
    }
}
