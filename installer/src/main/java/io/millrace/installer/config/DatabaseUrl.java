package io.millrace.installer.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A URL as a user gives it, taken apart. Each IllegalArgumentException gives a fix, and never quotes the URL. */
sealed interface DatabaseUrl {
    Pattern SCHEME = Pattern.compile("(?:jdbc:)?([a-z][a-z0-9]+):(.*)", Pattern.DOTALL);
    Pattern SERVER = Pattern.compile("//(?:([^:/?]*)(?::([^/]*))?@)?([\\w.,:\\[\\]-]*)/([^/?@]+)(?:\\?(.*))?");

    /** The JDBC URL, without user or password. */
    String jdbc();

    /** What the database is called. */
    String database();

    /** A PostgreSQL server's database. */
    record Server(String jdbc, String database, Optional<String> user, Optional<String> password)
            implements DatabaseUrl {
        @Override
        public String toString() {
            return database;
        }
    }

    /** A SQLite or DuckDB file. */
    record InFile(Side side, Path path, String options) implements DatabaseUrl {
        public InFile {
            if (path.toString().indexOf(side.optionSign()) >= 0) {
                throw new IllegalArgumentException("Move the database to a path without " + side.optionSign()
                        + ", where its driver would cut the path short.");
            }
        }

        @Override
        public String jdbc() {
            return "jdbc:" + side.fileEngine() + ":" + path + options;
        }

        @Override
        public String database() {
            return String.valueOf(path.getFileName()).replaceFirst("\\.[^.]*$", "");
        }

        InFile within(Path folder) {
            return new InFile(side, folder.resolve(path), options);
        }
    }

    static DatabaseUrl parse(String text, Side side) {
        Matcher url = SCHEME.matcher(text);
        String engine = url.matches() ? url.group(1) : "";
        if (engine.equals("postgresql") || engine.equals("postgres")) {
            return server(url.group(2));
        }
        if (engine.equals(side.fileEngine())) {
            return file(url.group(2), side);
        }
        throw new IllegalArgumentException(
                (side.plans(engine) ? "A " + engine + " " + side.word() + " is not available in this release. " : "")
                        + side.urlFix());
    }

    private static InFile file(String rest, Side side) {
        String path = StringUtils.substringBefore(rest, side.optionSign());
        String options = rest.substring(path.length());
        if (path.startsWith("file:")) {
            path = decode(path.replaceFirst("^file:(//(localhost)?(?=/))?", ""));
        }
        if (path.isEmpty() || path.startsWith(":") || path.startsWith("memory:")) {
            throw new IllegalArgumentException(
                    "Name a file, since a database in memory is lost when Millrace stops. " + side.urlFix());
        }
        return new InFile(side, Path.of(path), options);
    }

    private static Server server(String rest) {
        Matcher url = SERVER.matcher(rest.startsWith("/") ? rest : "//localhost/" + rest);
        if (!url.matches() || !url.group(3).matches("(([\\w.-]*|\\[.*?])(:\\d{1,5})?(,|$))+")) {
            throw new IllegalArgumentException(
                    "Write it like jdbc:postgresql://host:5432/database, and percent-encode any / or % in a password.");
        }
        Optional<String> user = Optional.ofNullable(url.group(1))
                .filter(name -> !name.isEmpty())
                .map(DatabaseUrl::decode);
        Optional<String> password = Optional.ofNullable(url.group(2)).map(DatabaseUrl::decode);
        StringJoiner options = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String option : StringUtils.split(Objects.requireNonNullElse(url.group(5), ""), '&')) {
            // The JDBC driver reads + in an option as a space.
            Supplier<Optional<String>> value = () ->
                    Optional.of(decode(StringUtils.substringAfter(option, '=').replace('+', ' ')));
            switch (StringUtils.substringBefore(option, '=')) {
                case "user" -> user = value.get();
                case "password" -> password = value.get();
                default -> options.add(option);
            }
        }
        String hosts = url.group(3).replaceFirst("^(?=:|$)", "localhost");
        return new Server(
                "jdbc:postgresql://" + hosts + "/" + url.group(4) + options, decode(url.group(4)), user, password);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw new IllegalArgumentException("Write a % in the URL as %25.");
        }
    }
}
