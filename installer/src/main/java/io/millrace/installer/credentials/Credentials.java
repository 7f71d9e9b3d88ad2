package io.millrace.installer.credentials;

import io.millrace.installer.config.Folder;
import io.millrace.installer.file.FileFailures;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.Subjects;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder's credentials, made when first needed. */
public final class Credentials {
    public static final String ADMIN_FILE = "admin.pem";

    /** No source's name has a hyphen, so no agent's file can replace this one. */
    public static final String AUTHORITY_FILE = "millrace-authority.pem";

    private static final Caller ADMIN = new Caller(Caller.Role.ADMIN, "admin");
    private static final String ADMIN_FIX = "Delete it, and the next command writes a new one.";

    private final Folder folder;
    private @Nullable Authority authority;

    public Credentials(Folder folder) {
        this.folder = folder;
    }

    /** What to do when the collector and an agent do not trust each other. */
    public static String enrollFix(String source, Path file) {
        return "Run `millrace enroll " + source + "` on the collector, and copy the file that it writes to " + file
                + ".";
    }

    public Identity server() {
        return authority().server();
    }

    public Identity admin() {
        Path file = folder.path().resolve(ADMIN_FILE);
        authority();
        return PemFiles.read(file, ADMIN_FIX);
    }

    /** For an agent of this folder's own collector. It is written nowhere. */
    public Identity localAgent(String source) {
        return authority().client(new Caller(Caller.Role.AGENT, source));
    }

    /** Writes the file that the source's agent needs. */
    public Path enroll(String source) {
        Path file = agentFile(source);
        String fix = "Move it away, and enroll again.";
        if (Files.exists(file) && !authority().issued(PemFiles.read(file, fix))) {
            throw new UserException("Cannot replace " + file + ": another authority issued it.", fix);
        }
        PemFiles.write(file, localAgent(source));
        return file;
    }

    /** Where an agent's credentials are by default. */
    public Path agentFile(String source) {
        String name = source + ".pem";
        return folder.path().resolve(name.equals(ADMIN_FILE) ? "admin-agent.pem" : name);
    }

    /** Reads what {@link #enroll} wrote, and checks that it is this source's. */
    public static Identity enrolled(String source, Path file) {
        String fix = enrollFix(source, file);
        if (!Files.exists(file)) {
            throw new UserException("Cannot find the agent's credentials, " + file + ".", fix);
        }
        Identity identity = PemFiles.read(file, fix);
        Optional<Caller> holder =
                Subjects.caller(identity.certificate()).filter(caller -> caller.role() == Caller.Role.AGENT);
        if (holder.filter(caller -> caller.name().equals(source)).isEmpty()) {
            String whose = holder.map(caller -> "for the source " + caller.name() + ", not " + source)
                    .orElse("not an agent's");
            throw new UserException("Invalid credentials in " + file + ": they are " + whose + ".", fix);
        }
        return identity;
    }

    private synchronized Authority authority() {
        if (authority == null) {
            Path lock = folder.data().resolve("credentials.lock");
            try (FileChannel channel = PrivateFiles.openLock(lock)) {
                channel.lock();
                authority = readOrCreate();
            } catch (IOException e) {
                throw FileFailures.cannot("lock", lock, e);
            }
        }
        return authority;
    }

    private Authority readOrCreate() {
        Path file = folder.path().resolve(AUTHORITY_FILE);
        if (!Files.exists(file)) {
            PemFiles.write(file, Authority.create().root());
        }
        Authority found = new Authority(
                PemFiles.read(file, "Restore it from a backup, or delete it and enroll every agent again."));
        Path admin = folder.path().resolve(ADMIN_FILE);
        if (!Files.exists(admin) || !found.issued(PemFiles.read(admin, ADMIN_FIX))) {
            PemFiles.write(admin, found.client(ADMIN));
        }
        return found;
    }
}
