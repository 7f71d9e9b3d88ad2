package io.millrace.agent.buffer;

import io.millrace.proto.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB, tuned for a queue of large values in little memory. */
final class Store implements AutoCloseable {
    /** Changes that are written together or not at all. */
    @FunctionalInterface
    interface Edit {
        void addTo(WriteBatch batch) throws RocksDBException;
    }

    /** Batches that are acknowledged while still in memory are never written twice. */
    private static final long MEMTABLE_BYTES = 24 << 20;

    private static final long MIN_BLOB_BYTES = 4096;

    /** The disk works while a step is being read, so its sync has little to wait for. */
    private static final long WRITE_BEHIND_BYTES = 1 << 20;

    private final Path folder;
    private final Options options;
    private final WriteOptions unsynced;
    private final WriteOptions synced;
    private final RocksDB database;

    Store(Path folder) {
        this.folder = folder;
        try {
            Files.createDirectories(folder);
            // Here it has one fixed name. In the temporary folder, each killed agent would leave a copy.
            NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
        } catch (IOException e) {
            throw failure(e);
        }
        // Batches go to blob files, so compaction moves only their keys and frees their space a file at a time.
        options = new Options()
                .setCreateIfMissing(true)
                .setEnableBlobFiles(true)
                .setMinBlobSize(MIN_BLOB_BYTES)
                .setWriteBufferSize(MEMTABLE_BYTES)
                .setMaxWriteBufferNumber(2)
                .setRecycleLogFileNum(2)
                .setWalBytesPerSync(WRITE_BEHIND_BYTES)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setTableFormatConfig(new BlockBasedTableConfig().setNoBlockCache(true))
                .setMaxOpenFiles(64)
                .setMaxBackgroundJobs(2)
                .setAvoidFlushDuringShutdown(true)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setStatsDumpPeriodSec(0)
                .setKeepLogFileNum(2);
        unsynced = new WriteOptions();
        synced = new WriteOptions().setSync(true);
        try {
            database = RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            closeOptions();
            throw failure(e);
        }
    }

    byte @Nullable [] get(byte[] key) {
        try {
            return database.get(key);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** With {@code sync}, this write and all before it outlast a power cut. */
    void write(boolean sync, Edit edit) {
        try (WriteBatch batch = new WriteBatch()) {
            edit.addTo(batch);
            database.write(sync ? synced : unsynced, batch);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    /** Gives the space of deleted values back to the file system. */
    void reclaim() {
        try {
            database.compactRange();
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        database.close();
        closeOptions();
    }

    private void closeOptions() {
        synced.close();
        unsynced.close();
        options.close();
    }

    private UserException failure(Exception cause) {
        return new UserException(
                "Cannot use the buffer in " + folder + ": " + cause.getMessage(),
                "Check that its disk has room and that this user may write there. If it is damaged, stop the agent and"
                        + " delete that folder: the tables are then reloaded.",
                cause);
    }
}
