package io.millrace.collector.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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

    private Aggregates() {}

    static List<String> arguments(String expression) {
        Tokens text = new Tokens(expression);
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < text.size(); i++) {
            if (NAMES.contains(text.word(i)) && text.word(i + 1).equals("(")) {
                int close = text.next(i + 2, Set.of());
                boolean filtered = text.word(close + 1).equals("filter")
                        && text.word(close + 3).equals("where");
                String filter = filtered ? text.between(close + 4, text.next(close + 4, Set.of())) : "";
                list(text, text.word(i + 2).equals("distinct") ? i + 3 : i + 2)
                        .forEach(argument -> arguments.add(
                                filtered ? "CASE WHEN " + filter + " THEN " + argument + " END" : argument));
                i = close;
            }
        }
        return arguments;
    }

    private static List<String> list(Tokens text, int first) {
        List<String> items = new ArrayList<>();
        int end = first - 1;
        do {
            int start = end + 1;
            end = text.next(start, Set.of(",", "order"));
            if (end > start && !(end == start + 1 && text.word(start).equals("*"))) {
                items.add(text.between(start, end));
            }
        } while (text.word(end).equals(","));
        return items;
    }
}
