package io.millrace.agent.buffer;

import io.millrace.proto.batch.Sealed;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A store that remembers how it last failed, so that it can be opened again or emptied. Not thread-safe. */
final class WatchedStore implements AutoCloseable {
    private static final Logger LOG = System.getLogger(WatchedStore.class.getName());

    private enum Health {
        SOUND,
        CLOSED_OR_FAILED,
        DAMAGED
    }

    private final Store store;
    private Health health = Health.CLOSED_OR_FAILED;

    WatchedStore(Store store) {
        this.store = store;
    }

    boolean isSound() {
        return health == Health.SOUND;
    }

    /**
     * Unless it is sound, opens it and runs {@code load}. If either finds damage, it is emptied first.
     *
     * @param onErase run before that
     */
    void recover(Runnable load, Runnable onErase) {
        if (health == Health.CLOSED_OR_FAILED) {
            try {
                store.open();
                load.run();
                health = Health.SOUND;
            } catch (Sealed.DamagedException e) {
                note(e);
            }
        }
        if (health == Health.DAMAGED) {
            onErase.run();
            store.erase();
            load.run();
            health = Health.SOUND;
        }
    }

    byte @Nullable [] get(byte[] key) {
        try {
            return store.get(key);
        } catch (RuntimeException e) {
            throw note(e);
        }
    }

    void write(boolean sync, Consumer<Store.Edit> changes) {
        watch(() -> store.write(sync, changes));
    }

    void reclaim() {
        watch(store::reclaim);
    }

    long room() {
        return store.room();
    }

    /** Runs something whose failure is the store's, such as a check of what it gave. */
    void watch(Runnable use) {
        try {
            use.run();
        } catch (RuntimeException e) {
            throw note(e);
        }
    }

    RuntimeException note(RuntimeException failure) {
        if (health != Health.DAMAGED) {
            health = failure instanceof Sealed.DamagedException ? Health.DAMAGED : Health.CLOSED_OR_FAILED;
            if (health == Health.DAMAGED) {
                LOG.log(Level.WARNING, "emptying the buffer: " + failure.getMessage());
            }
        }
        return failure;
    }

    @Override
    public void close() {
        store.close();
    }
}
