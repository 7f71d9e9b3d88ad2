package io.millrace.proto.jdbc;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and who connects.
 *
 * @param url a JDBC URL, in which any file path is absolute
 * @param password asked again for each new connection, so that a rotated password file takes effect
 * @param setting where the user wrote this, such as "source in agent.yaml", for error messages
 */
public record Login(String url, @Nullable String user, Supplier<Optional<String>> password, String setting) {
    /** The URL without parameters or user information, either of which may hold a secret. */
    @Override
    public String toString() {
        return url.replaceFirst("//[^/]*@", "//").replaceFirst("(?s)[?;].*", "");
    }
}
