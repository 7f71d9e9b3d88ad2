package io.millrace.agent.buffer;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a buffer keeps its bytes. Any call may throw {@link Sealed.DamagedException}, or {@link UserException} for a
 * failure that may pass; after either, only {@link #open}, {@link #erase} and {@link #close} can be relied on.
 */
public interface Store extends AutoCloseable {
    /** Changes that are written together or not at all. */
    interface Edit {
        void put(byte[] key, byte[] value);

        void delete(byte[] key);

        /** From one key up to, but without, another. */
        void deleteRange(byte[] from, byte[] to);
    }

    /** Opens it, or opens it again. Writes that were not synced may then be gone. */
    void open();

    /** Throws everything away, and opens it empty. */
    void erase();

    byte @Nullable [] get(byte[] key);

    /** With {@code sync}, this write and all before it outlast a power cut. */
    void write(boolean sync, Consumer<Edit> changes);

    /** Gives the space of deleted values back to the file system. */
    void reclaim();

    /** How many more bytes it may be given before it would crowd its disk. It never fails. */
    long room();

    @Override
    void close();
}
