package io.millrace.agent.source.sqlite;

import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a column's declared type leads its users to expect. SQLite itself lets any column hold anything.
 *
 * @param mixed whether nothing is expected, so that every value is carried as its text
 * @param places how many decimal places a decimal shows at least
 */
record DeclaredType(Kind kind, boolean mixed, int places) {
    /** SQLite enforces neither precision nor scale. These hold every integer, and any real of ordinary size. */
    static final int PRECISION = 38;

    static final int SCALE = 18;

    private static final Pattern PLACES = Pattern.compile(",\\s*(\\d{1,4})\\s*\\)");

    /** The first that is found decides. The first four are in the order of SQLite's own rules of affinity. */
    private static final List<Map.Entry<Pattern, Kind>> RULES = List.of(
            rule("(?<!PO)INT(?!ERVAL)", Kind.INT64),
            rule("CHAR|CLOB|TEXT", Kind.TEXT),
            rule("BLOB|BINARY|BYTEA", Kind.BYTES),
            rule("REAL|FLOA|DOUB", Kind.FLOAT64),
            rule("^BOOL", Kind.BOOLEAN),
            rule("DATETIME|^TIMESTAMP", Kind.TIMESTAMP),
            rule("^DATE$", Kind.DATE),
            rule("^TIME\\b", Kind.TIME),
            rule("^(NUMERIC|DECIMAL|DEC|NUMBER|NUM|MONEY)\\b", Kind.DECIMAL));

    static DeclaredType of(String declared) {
        String name = declared.toUpperCase(Locale.ROOT);
        Matcher scale = PLACES.matcher(name);
        int places = scale.find() ? Math.min(SCALE, Integer.parseInt(scale.group(1))) : 0;
        return RULES.stream()
                .filter(rule -> rule.getKey().matcher(name).find())
                .map(rule -> new DeclaredType(rule.getValue(), false, places))
                .findFirst()
                .orElse(new DeclaredType(Kind.TEXT, true, 0));
    }

    ColumnType columnType() {
        return kind == Kind.DECIMAL ? ColumnType.decimal(PRECISION, SCALE) : ColumnType.of(kind);
    }

    private static Map.Entry<Pattern, Kind> rule(String pattern, Kind kind) {
        return Map.entry(Pattern.compile(pattern), kind);
    }
}
