package io.millrace.installer.credentials;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.millrace.installer.file.FileFailures;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Subjects;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Whose certificates count: a line for each holder, below the authority's own key, so that one backup has both. Revoking
 * removes the line, and enrolling again gives a new id. Thread-safe.
 */
final class Enrolments {
    /** The id of credentials that are made from the authority itself, and never leave the process that made them. */
    static final String LOCAL = "local";

    private static final Pattern LINE = Pattern.compile("(?m)^enrolled (AGENT|ADMIN) (\\w+) (\\w+)\\s*$");

    private final Path file;
    private List<Object> version = List.of();
    private Map<Caller, String> ids = Map.of();

    Enrolments(Path file) {
        this.file = file;
    }

    static String lines(Map<Caller, String> ids) {
        return ids.entrySet().stream()
                .map(id -> "enrolled " + id.getKey().role() + " " + id.getKey().name() + " " + id.getValue() + "\n")
                .sorted()
                .collect(joining());
    }

    /** A file that cannot be read admits no one who was enrolled. */
    boolean admits(X509Certificate certificate) {
        Optional<String> id = Subjects.enrolment(certificate);
        try {
            return certificate.getNotAfter().toInstant().isAfter(Instant.now())
                    && id.isPresent()
                    && (id.get().equals(LOCAL)
                            || id.equals(Subjects.caller(certificate).map(read()::get)));
        } catch (UserException e) {
            return false;
        }
    }

    /** As the file now has them. It is read again only if it has changed. */
    synchronized Map<Caller, String> read() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            List<Object> now =
                    List.of(String.valueOf(attributes.fileKey()), attributes.lastModifiedTime(), attributes.size());
            if (!now.equals(version)) {
                ids = LINE.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                        .results()
                        .collect(toMap(
                                line -> new Caller(Caller.Role.valueOf(line.group(1)), line.group(2)),
                                line -> line.group(3),
                                (earlier, later) -> later));
                version = now;
            }
            return ids;
        } catch (IOException e) {
            throw FileFailures.cannot("read", file, e);
        }
    }
}
