package io.millrace.installer.service;

import io.grpc.Status;
import io.millrace.installer.config.Folder;
import io.millrace.installer.config.Quantities;
import io.millrace.installer.console.Console;
import io.millrace.installer.file.FileFailures;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A folder's place for its one agent or its one collector. A process takes it as the host, or joins the host as a guest.
 *
 * <p>Each fact is a lock on one byte of {@code data/SERVICE.lock}, so none outlives a killed process. The host's address,
 * in {@code data/SERVICE.address}, counts only while {@code PUBLISHED} is held.
 */
final class Seat implements AutoCloseable {
    private static final long HOST = 0;
    private static final long PUBLISHED = 1;
    private static final long LASTING = 2;
    private static final long GUESTS = 3;

    private static final Duration POLL = Duration.ofMillis(40);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(5);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(45);

    private final String service;
    private final Path lockFile;
    private final Path addressFile;
    private final FileChannel locks;
    private final Console console;
    private @Nullable FileLock published;

    Seat(Folder folder, String service, Console console) {
        this.service = service;
        this.lockFile = folder.data().resolve(service + ".lock");
        this.addressFile = folder.data().resolve(service + ".address");
        this.locks = PrivateFiles.openLock(lockFile);
        this.console = console;
    }

    /** Returns the address of the host that it joined, or nothing if this process is now the host. */
    Optional<Address> take(Tenure tenure) {
        for (Duration waited = Duration.ZERO; waited.compareTo(LONGEST_WAIT) < 0; waited = waited.plus(POLL)) {
            if (tryLock(HOST, false) != null) {
                return Optional.empty();
            }
            FileLock guest = tryLock(GUESTS, true);
            // A lasting guest would keep a passing host from ever ending, so it waits for the seat.
            Optional<Address> host =
                    guest != null && (tenure != Tenure.LASTING || isHeld(LASTING)) ? address() : Optional.empty();
            if (host.isPresent()) {
                return host;
            }
            release(guest);
            pause(waited);
        }
        throw new UserException(
                "Cannot use the " + service + " in " + lockFile.getParent() + ": another millrace command holds it.",
                "Wait for that command to end, or stop it.");
    }

    /** Where another process serves it, if one does. */
    private Optional<Address> address() {
        try {
            return isHeld(PUBLISHED)
                    ? Optional.of(
                            Quantities.server(Files.readString(addressFile).strip()))
                    : Optional.empty();
        } catch (NoSuchFileException justWithdrawn) {
            return Optional.empty();
        } catch (IOException e) {
            throw FileFailures.cannot("read", addressFile, e);
        }
    }

    void publish(Address address, Tenure tenure) {
        PrivateFiles.write(addressFile, address.fromThisMachine() + "\n");
        try {
            if (tenure == Tenure.LASTING) {
                locks.lock(LASTING, 1, false);
            }
            published = locks.lock(PUBLISHED, 1, false);
        } catch (IOException e) {
            throw FileFailures.cannot("lock", lockFile, e);
        }
    }

    /** Admits no more guests. */
    void withdraw() throws IOException {
        release(published);
        Files.deleteIfExists(addressFile);
    }

    void awaitGuests() {
        for (Duration waited = Duration.ZERO; tryLock(GUESTS, false) == null; waited = waited.plus(POLL)) {
            pause(waited);
        }
    }

    @Override
    public void close() {
        try {
            locks.close();
        } catch (IOException e) {
            throw FileFailures.cannot("unlock", lockFile, e);
        }
    }

    private boolean isHeld(long fact) {
        FileLock probe = tryLock(fact, true);
        release(probe);
        return probe == null;
    }

    private @Nullable FileLock tryLock(long fact, boolean shared) {
        try {
            return locks.tryLock(fact, 1, shared);
        } catch (IOException e) {
            throw FileFailures.cannot("lock", lockFile, e);
        }
    }

    private void release(@Nullable FileLock lock) {
        try {
            if (lock != null && lock.isValid()) {
                lock.release();
            }
        } catch (IOException e) {
            throw FileFailures.cannot("unlock", lockFile, e);
        }
    }

    private void pause(Duration waited) {
        if (waited.equals(QUIET_WAIT)) {
            console.note("Waiting for another millrace command to finish with the " + service + ".");
        }
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Status.CANCELLED.asRuntimeException();
        }
    }
}
