package io.millrace.agent.source.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.proto.UserException;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.jdbc.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This package's SQL resources, filled in for one agent, and the spelling of names and values within SQL. */
final class SqlText {
    /** Tells a DBA whose statement it is. */
    static final String TAG = "/* millrace */ ";

    private static final Pattern AGENT_NAME = Pattern.compile("[a-z][a-z0-9_]{0,39}");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

    private final String schema;
    private final long maxBacklog;
    private final Map<String, String> queries = new ConcurrentHashMap<>();

    SqlText(String agentName, long maxBacklog) {
        this.maxBacklog = maxBacklog;
        if (!AGENT_NAME.matcher(agentName).matches()) {
            throw new UserException(
                    "Invalid agent name " + agentName + ".",
                    "Use up to 40 lower-case letters, digits and underscores, beginning with a letter.");
        }
        schema = "millrace_" + agentName;
    }

    /** The agent's schema, which never needs quoting. */
    String schema() {
        return schema;
    }

    long maxBacklog() {
        return maxBacklog;
    }

    String log() {
        return schema + ".changes";
    }

    String query(String resource) {
        return queries.computeIfAbsent(resource, name -> TAG + script(name).replaceAll("(?m)^--.*\n", ""));
    }

    String script(String resource) {
        return script(resource, Map.of());
    }

    /** Fills placeholders in one pass, so that a name which looks like one stays a name. */
    String script(String resource, Map<String, String> values) {
        try (InputStream text = requireNonNull(SqlText.class.getResourceAsStream(resource + ".sql"), resource)) {
            return PLACEHOLDER
                    .matcher(new String(text.readAllBytes(), UTF_8))
                    .replaceAll(found -> Matcher.quoteReplacement(
                            switch (found.group(1)) {
                                case "schema" -> schema;
                                case "max_backlog" -> Long.toString(maxBacklog);
                                case "max_row_bytes" -> Integer.toString(Payloads.MAX_ROW_BYTES);
                                case "record" -> script("record").stripTrailing();
                                default -> requireNonNull(values.get(found.group(1)));
                            }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String qualified(String schema, String name) {
        return Sql.quote(schema) + "." + Sql.quote(name);
    }

    /** Means the same whatever {@code standard_conforming_strings} is. */
    static String literal(String value) {
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The text that a type's output function gives, which a cast does not always, or NULL. */
    static String outputText(String column) {
        return "CASE WHEN num_nulls(%1$s) = 0 THEN concat(%1$s) END".formatted(column);
    }

    static String pages(long first, long end) {
        return "(ctid >= '(" + first + ",0)' AND ctid < '(" + end + ",0)')";
    }
}
