package io.millrace.agent.buffer;

import io.millrace.proto.UserException;
import io.millrace.proto.batch.Sealed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB, tuned for a queue of large values in little memory. */
public final class RocksStore implements Store {
    @FunctionalInterface
    private interface Use {
        void run() throws RocksDBException;
    }

    /** Batches that are acknowledged while still in memory are never written twice. */
    private static final long MEMTABLE_BYTES = 24 << 20;

    private static final long MIN_BLOB_BYTES = 4096;

    /** The disk works while a step is being read, so its sync has little to wait for. */
    private static final long WRITE_BEHIND_BYTES = 1 << 20;

    /** The disk may be the source's own, so a twentieth of it, up to this much, is left free. */
    private static final long MOST_RESERVED_BYTES = 1L << 30;

    private final Path folder;
    private final Options options;
    private final WriteOptions unsynced;
    private final WriteOptions synced;
    private @Nullable RocksDB database;

    public RocksStore(Path folder) {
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
                .setAllowFAllocate(false)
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
    }

    /** After a full disk, RocksDB may refuse every write until it is opened again. */
    @Override
    public void open() {
        closeDatabase();
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw failure(e);
        }
        // Opening usually writes out what the log holds, for which a full disk has no room.
        options.setAvoidFlushDuringRecovery(room() < MEMTABLE_BYTES);
        use(() -> database = RocksDB.open(options, folder.toString()));
    }

    @Override
    public void erase() {
        closeDatabase();
        use(() -> RocksDB.destroyDB(folder.toString(), options));
        open();
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return database().get(key);
        } catch (RocksDBException e) {
            throw explain(e);
        }
    }

    @Override
    public void write(boolean sync, Consumer<Edit> changes) {
        try (WriteBatch batch = new WriteBatch()) {
            changes.accept(new Edit() {
                @Override
                public void put(byte[] key, byte[] value) {
                    use(() -> batch.put(key, value));
                }

                @Override
                public void delete(byte[] key) {
                    use(() -> batch.delete(key));
                }

                @Override
                public void deleteRange(byte[] from, byte[] to) {
                    use(() -> batch.deleteRange(from, to));
                }
            });
            use(() -> database().write(sync ? synced : unsynced, batch));
        }
    }

    @Override
    public void reclaim() {
        use(() -> database().compactRange());
    }

    /** A value is written twice: to the log, and to a blob file. */
    @Override
    public long room() {
        File disk = folder.toFile();
        long total = disk.getTotalSpace();
        return total == 0 ? Long.MAX_VALUE : (disk.getUsableSpace() - Math.min(MOST_RESERVED_BYTES, total / 20)) / 2;
    }

    @Override
    public void close() {
        closeDatabase();
        synced.close();
        unsynced.close();
        options.close();
    }

    private RocksDB database() {
        if (database == null) {
            throw failure(new IOException("it cannot be opened"));
        }
        return database;
    }

    private void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    private void use(Use use) {
        try {
            use.run();
        } catch (RocksDBException e) {
            throw explain(e);
        }
    }

    /** A missing file is damage too. A locked or full one is not. */
    private RuntimeException explain(RocksDBException cause) {
        Status status = cause.getStatus();
        boolean damaged = String.valueOf(cause.getMessage()).contains("No such file")
                || (status != null
                        && (status.getCode() == Status.Code.Corruption
                                || status.getCode() == Status.Code.InvalidArgument));
        return damaged ? new Sealed.DamagedException("Invalid buffer: " + cause.getMessage(), cause) : failure(cause);
    }

    private UserException failure(Exception cause) {
        String problem = "Cannot use the buffer in " + folder + ": " + cause.getMessage();
        return String.valueOf(cause.getMessage()).contains("No space")
                ? UserException.passing(problem, "Make room on its disk. Changes wait in the source meanwhile.", cause)
                : new UserException(problem, "Check that its disk has room and that this user may write there.", cause);
    }
}
