package io.millrace.installer.credentials;

import static java.util.Objects.requireNonNull;

import io.grpc.BindableService;
import io.millrace.installer.config.Folder;
import io.millrace.installer.file.FileFailures;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.Subjects;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A folder's credentials, made when first needed. */
public final class Credentials {
    public static final String ADMIN_FILE = "admin.pem";

    /** No source's name has a hyphen, so no agent's file can replace this one. */
    public static final String AUTHORITY_FILE = "millrace-authority.pem";

    private static final Caller ADMIN = new Caller(Caller.Role.ADMIN, "admin");
    private static final String ADMIN_FIX = "Delete it, and the next command writes a new one.";

    private final Folder folder;
    private final Enrolments enrolments;
    private @Nullable Authority authority;

    public Credentials(Folder folder) {
        this.folder = folder;
        enrolments = new Enrolments(authorityFile());
    }

    /** What to do when the collector and an agent do not trust each other. */
    public static String enrollFix(String source, Path file) {
        return "Run `millrace enroll " + source + "` on the collector, and copy the file that it writes to " + file
                + ".";
    }

    public Identity server() {
        return authority().server();
    }

    /** Whether a certificate of this folder's authority has neither expired nor been revoked. */
    public boolean admits(X509Certificate certificate) {
        return enrolments.admits(certificate);
    }

    public BindableService renewal() {
        return new RenewalService(authority());
    }

    /** Writes admin.pem again if it is missing, revoked or a month old. */
    public Identity admin() {
        Authority issuer = authority();
        return locked(() -> currentAdmin(issuer));
    }

    /** For an agent of this folder's own collector. It is written nowhere. */
    public Identity localAgent(String source) {
        return authority().local(new Caller(Caller.Role.AGENT, source));
    }

    /** Writes the file that the source's agent needs. */
    public Path enroll(String source) {
        Path file = agentFile(source);
        String fix = "Move it away, and enroll again.";
        if (Files.exists(file) && !authority().issued(PemFiles.read(file, fix))) {
            throw new UserException("Cannot replace " + file + ": another authority issued it.", fix);
        }
        Authority issuer = authority();
        locked(() -> enroll(issuer, new Caller(Caller.Role.AGENT, source), file));
        return file;
    }

    /** Withdraws every certificate that the source's agents have had, and deletes this folder's copy. */
    public void revoke(String source) {
        withdraw(new Caller(Caller.Role.AGENT, source));
        Path file = agentFile(source);
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw FileFailures.cannot("delete", file, e);
        }
    }

    public void revokeAdmin() {
        withdraw(ADMIN);
        admin();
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

    private void withdraw(Caller caller) {
        Map<Caller, String> known = Files.exists(authorityFile()) ? enrolments.read() : Map.of();
        if (!known.containsKey(caller)) {
            List<String> names = known.keySet().stream()
                    .filter(other -> other.role() == caller.role())
                    .map(Caller::name)
                    .toList();
            throw new UserException(
                    "Cannot revoke " + caller.name() + ": it is not enrolled in " + folder.path() + ".",
                    Nearest.hint(caller.name(), names)
                            + "Run this in the collector's folder, with a name that enroll was given.");
        }
        Authority issuer = authority();
        locked(() -> store(issuer, ids -> ids.remove(caller)));
    }

    private Path authorityFile() {
        return folder.path().resolve(AUTHORITY_FILE);
    }

    private synchronized Authority authority() {
        if (authority == null) {
            authority = locked(() -> {
                if (!Files.exists(authorityFile())) {
                    PemFiles.write(authorityFile(), Authority.create().root(), "");
                }
                Authority found = new Authority(PemFiles.read(
                        authorityFile(), "Restore it from a backup, or delete it and enroll every agent again."));
                currentAdmin(found);
                return found;
            });
        }
        return authority;
    }

    private Identity currentAdmin(Authority issuer) {
        Path file = folder.path().resolve(ADMIN_FILE);
        return Optional.of(file)
                .filter(Files::exists)
                .map(present -> PemFiles.read(present, ADMIN_FIX))
                .filter(admin -> issuer.issued(admin) && admits(admin.certificate()) && !Authority.isDue(admin))
                .orElseGet(() -> enroll(issuer, ADMIN, file));
    }

    private Identity enroll(Authority issuer, Caller caller, Path file) {
        String id = store(
                        issuer,
                        ids -> ids.computeIfAbsent(
                                caller, unknown -> UUID.randomUUID().toString().replace("-", "")))
                .get(caller);
        Identity identity = issuer.stored(caller, requireNonNull(id), Instant.now());
        PemFiles.write(file, identity, "");
        return identity;
    }

    /** Edits the enrolments, unless the file now belongs to another authority. */
    private Map<Caller, String> store(Authority issuer, Consumer<Map<Caller, String>> edit) {
        String fix = "Restart this service or command.";
        if (!issuer.issued(PemFiles.read(authorityFile(), fix))) {
            throw new UserException("Cannot write " + authorityFile() + ": it has been replaced.", fix);
        }
        Map<Caller, String> before = enrolments.read();
        Map<Caller, String> ids = new HashMap<>(before);
        edit.accept(ids);
        if (!ids.equals(before)) {
            PemFiles.write(authorityFile(), issuer.root(), Enrolments.lines(ids));
        }
        return ids;
    }

    private synchronized <T> T locked(Supplier<T> work) {
        Path lock = folder.data().resolve("credentials.lock");
        try (FileChannel channel = PrivateFiles.openLock(lock)) {
            channel.lock();
            return work.get();
        } catch (IOException e) {
            throw FileFailures.cannot("lock", lock, e);
        }
    }
}
