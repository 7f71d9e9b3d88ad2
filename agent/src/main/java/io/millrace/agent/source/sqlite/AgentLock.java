package io.millrace.agent.source.sqlite;

import io.millrace.proto.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Keeps a second agent of one name from capturing a file. It is a file beside the database, so it costs no write there. */
final class AgentLock implements AutoCloseable {
    private final Path database;
    private final String agent;
    private @Nullable FileChannel held;

    AgentLock(Path database, String agent) {
        this.database = database;
        this.agent = agent;
    }

    synchronized void acquire() {
        if (held != null) {
            return;
        }
        try {
            held = FileChannel.open(file(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (held.tryLock() == null) {
                throw new OverlappingFileLockException();
            }
        } catch (OverlappingFileLockException e) {
            close();
            throw new UserException(
                    "Cannot capture " + database + ": another agent named " + agent + " is capturing it.",
                    "Stop that agent, or give this one another name.",
                    e);
        } catch (IOException e) {
            close();
            throw new UserException(
                    "Cannot create a lock file beside " + database + ".",
                    "Run the agent as a user who may write to the file and its folder.",
                    e);
        }
    }

    /** Removes the file, for an agent that is being uninstalled. */
    synchronized void erase() {
        close();
        try {
            Files.deleteIfExists(file());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (held != null) {
                held.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            held = null;
        }
    }

    private Path file() throws IOException {
        return Path.of(database.toRealPath() + "-millrace-" + agent + ".lock");
    }
}
