package io.millrace.installer.file;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that is removed, with all that is in it, when it is closed. */
public record TemporaryFolder(Path path) implements AutoCloseable {
    private static final Logger LOG = System.getLogger(TemporaryFolder.class.getName());

    public static TemporaryFolder create(String prefix) {
        try {
            return new TemporaryFolder(Files.createTempDirectory(prefix));
        } catch (IOException e) {
            throw FileFailures.cannot("write in", Path.of(System.getProperty("java.io.tmpdir")), e);
        }
    }

    public static void remove(Path path) {
        try {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot remove " + path, e);
        }
    }

    @Override
    public void close() {
        remove(path);
    }
}
