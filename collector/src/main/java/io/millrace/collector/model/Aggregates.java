package io.millrace.collector.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds what an aggregate expression computes for each row, so that a row on which that fails can be set aside. */
final class Aggregates {
    private static final Set<String> NAMES = Set.of(
            "sum",
            "avg",
            "min",
            "max",
            "count",
            "bool_and",
            "bool_or",
            "every",
            "bit_and",
            "bit_or",
            "string_agg",
            "array_agg",
            "list",
            "json_agg",
            "jsonb_agg",
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp",
            "corr",
            "median",
            "any_value");

    /** A text, a quoted name, a word, a comment, or any other character. */
    private static final Pattern TOKEN = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\w++|--[^\n]*+|\\S");

    private final String sql;
    private final List<MatchResult> tokens;

    private Aggregates(String sql) {
        this.sql = sql;
        tokens = TOKEN.matcher(sql).results().toList();
    }

    static List<String> arguments(String expression) {
        Aggregates text = new Aggregates(expression);
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < text.tokens.size(); i++) {
            if (NAMES.contains(text.word(i)) && text.word(i + 1).equals("(")) {
                int close = text.next(i + 2, Set.of());
                boolean filtered = text.word(close + 1).equals("filter")
                        && text.word(close + 3).equals("where");
                String form = filtered
                        ? "CASE WHEN "
                                + text.between(close + 4, text.next(close + 4, Set.of()))
                                        .replace("%", "%%") + " THEN %s END"
                        : "%s";
                text.list(text.word(i + 2).equals("distinct") ? i + 3 : i + 2)
                        .forEach(argument -> arguments.add(form.formatted(argument)));
                i = close;
            }
        }
        return arguments;
    }

    private List<String> list(int first) {
        List<String> items = new ArrayList<>();
        int end = first - 1;
        do {
            int start = end + 1;
            end = next(start, Set.of(",", "order"));
            if (end > start && !(end == start + 1 && word(start).equals("*"))) {
                items.add(between(start, end));
            }
        } while (word(end).equals(","));
        return items;
    }

    /** The first token from {@code start} that is one of {@code stops}, or closes the bracket that it is in. */
    private int next(int start, Set<String> stops) {
        int depth = 0;
        for (int i = start; i < tokens.size(); i++) {
            String word = word(i);
            depth += word.equals("(") || word.equals("[") ? 1 : word.equals(")") || word.equals("]") ? -1 : 0;
            if (depth < 0 || (depth == 0 && stops.contains(word))) {
                return i;
            }
        }
        return tokens.size();
    }

    private String between(int start, int end) {
        return start >= end
                ? "(NULL)"
                : "("
                        + sql.substring(
                                tokens.get(start).start(), tokens.get(end - 1).end()) + "\n)";
    }

    private String word(int place) {
        return place < tokens.size() ? tokens.get(place).group().toLowerCase(Locale.ROOT) : "";
    }
}
