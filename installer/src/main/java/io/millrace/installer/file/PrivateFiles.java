package io.millrace.installer.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files that only their owner can read, and that nobody sees half written. */
public final class PrivateFiles {
    private PrivateFiles() {}

    public static void write(Path file, String text) {
        try {
            // A temporary file has mode 0600 from the start.
            Path draft =
                    Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".millrace", ".tmp");
            try {
                Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw FileFailures.cannot("write", file, e);
        }
    }

    /** Opens a file to be locked, in a folder that is made, for its owner alone, if it is missing. */
    public static FileChannel openLock(Path file) {
        try {
            Files.createDirectories(
                    requireNonNull(file.getParent()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw FileFailures.cannot("write", file, e);
        }
    }
}
