package io.millrace.collector.sort;

import io.millrace.proto.UserException;
import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.RowBuffer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Sorted entries in a file that has no name, so that nothing is left behind however the process ends. */
final class FileRun extends Entries implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final FileChannel file;
    private final DataInputStream in;
    private final RowBuffer entry = new RowBuffer();
    private long remaining;

    FileRun(Path folder, Entries sorted) {
        try {
            Files.createDirectories(folder);
            file = FileChannel.open(
                    Files.createTempFile(folder, "sort", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(folder, e);
        }
        try {
            DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
            while (sorted.next()) {
                out.writeInt(sorted.table);
                out.write(sorted.bytes, sorted.at, sorted.end() - sorted.at);
                remaining++;
            }
            out.flush();
            in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
        } catch (IOException e) {
            close();
            throw failure(folder, e);
        }
    }

    @Override
    public boolean next() {
        if (remaining == 0) {
            return false;
        }
        remaining--;
        try {
            entry.clear().reserve(HEADER);
            in.readFully(entry.array(), 0, HEADER);
            table = BigEndian.getInt(entry.array(), 0);
            int length = BigEndian.getInt(entry.array(), 4);
            entry.clear().putInt(length).reserve(4 + length);
            in.readFully(entry.array(), 4, 4 + length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        bytes = entry.array();
        return true;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static UserException failure(Path folder, IOException cause) {
        return UserException.passing(
                "Cannot sort a large load in " + folder + ": " + cause.getMessage(), "Make room on that disk.", cause);
    }
}
