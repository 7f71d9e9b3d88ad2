package io.millrace.installer.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files that only their owner can read, and that nobody sees half written. */
public final class PrivateFiles {
    private static final Logger LOG = System.getLogger(PrivateFiles.class.getName());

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

    /** Closes a file that copying has left open to everyone. One that only a group can read was meant to be so. */
    public static void closeToOthers(Path file) {
        try {
            if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            }
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "Anyone on this machine can read the key in " + file + ". As its owner, run chmod 600 on it.");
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
