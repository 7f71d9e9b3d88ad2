package io.millrace.installer.config;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The rules for a source's name, which is also its schema in the warehouse. */
public final class SourceName {
    private static final int MAX_LENGTH = 40;
    private static final Pattern FORM = Pattern.compile("[a-z][a-z0-9_]{0," + (MAX_LENGTH - 1) + "}");
    private static final Pattern RESERVED =
            Pattern.compile("millrace|information_schema|pg_.*|public|main|temp|system");

    private SourceName() {}

    /** Returns the name, or throws an IllegalArgumentException that gives the fix. */
    public static String check(String name, String modelSchema) {
        if (!FORM.matcher(name).matches()) {
            throw new IllegalArgumentException("Use up to " + MAX_LENGTH
                    + " lower-case letters, digits and underscores, beginning with a letter.");
        }
        if (RESERVED.matcher(name).matches() || name.equals(modelSchema)) {
            throw new IllegalArgumentException("Choose another name: the warehouse uses the schema " + name
                    + (name.equals(modelSchema) ? " for models." : " itself."));
        }
        return name;
    }

    /** A valid name that resembles that of a database or file. */
    static String after(String database) {
        String name = StringUtils.stripAccents(database)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "_")
                .replaceAll("^[^a-z]+|_$", "");
        if (name.isEmpty()) {
            return "source";
        }
        boolean taken = RESERVED.matcher(name).matches() || name.equals(CollectorFile.DEFAULT_SCHEMA);
        return StringUtils.left(taken ? "source_" + name : name, MAX_LENGTH);
    }
}
