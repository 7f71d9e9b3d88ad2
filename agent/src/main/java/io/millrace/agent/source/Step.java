package io.millrace.agent.source;

import com.google.protobuf.ByteString;
import io.millrace.proto.UserException;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One snapshot of a source. Calls come in the order declared here. */
public interface Step extends AutoCloseable {
    /** The cursor of a table's first range. */
    ByteString START = ByteString.EMPTY;

    /**
     * A table as the snapshot sees it.
     *
     * @param recording whether its triggers are in place and right for this shape; if not, {@link Source#install} mends
     * @param lastColumnId the highest that it has used, for a column that has been dropped too
     */
    record Table(TableShape shape, Fingerprint fingerprint, boolean recording, long estimatedRows, int lastColumnId) {}

    /** A table as it was before its fingerprint changed. */
    record Past(TableShape shape, int lastColumnId) {}

    /**
     * A table whose changes are wanted.
     *
     * @param id what to call it in the {@link ChangeSink}
     * @param cursor during a reload, where the next range starts, else null. A bag's rows have no key by which a repeat
     *     could be known, so for a bag the source leaves out images of rows that later ranges will cover
     * @param past null if its fingerprint is as it was when they were made. Otherwise a reload follows, and each change is
     *     given in the present shape, with NULL in columns that it lacks, or left out where that is in doubt
     */
    record Wanted(
            int id, @Nullable ByteString cursor, @Nullable Past past) {
        public Wanted(int id, @Nullable ByteString cursor) {
            this(id, cursor, null);
        }
    }

    /** Why changes to any table may be going unrecorded, if they are. No reload begins until that has passed. */
    default Optional<UserException> lapse() {
        return Optional.empty();
    }

    /** By the source's clock, in microseconds since 1970. All that was committed before this is in the snapshot. */
    long time();

    /** The captured tables, less any that no longer exist. */
    Map<TableName, Table> tables();

    /**
     * Consumes changes past the mark, in bounded memory, until about {@code maxBytes} have been read. Changes of other
     * tables are consumed and dropped.
     *
     * @return true if every visible change is now consumed, which closes the cut
     */
    boolean readChanges(Map<TableName, Wanted> wanted, long maxBytes, ChangeSink sink);

    /** Whether the ranges of a table that the step was opened to read can be read. A migration may have locked it. */
    default boolean canRead(TableName table) {
        return true;
    }

    /**
     * Reads about {@code maxBytes} of a table's rows, in bounded memory; at least one row if any is left. A cursor
     * outlives the step and the process. A keyed table is read in the order of its key, so a row whose key no change
     * touches is in exactly one range. May be called many times.
     *
     * @return where the next range starts, or null after the last
     * @throws UnreadableException if the fault lies with this table alone
     */
    @Nullable
    ByteString readRange(TableName table, ByteString cursor, long maxBytes, RowSink sink);

    /** Whether {@link #readChanges} consumed anything, dropped changes included. */
    boolean consumed();

    /** The mark that the source will be at once this step commits. */
    byte[] mark();

    /** Moves the source to {@link #mark}, durably. If this throws, only {@link Source#resume} can tell if it did. */
    void commit();

    @Override
    void close();
}
