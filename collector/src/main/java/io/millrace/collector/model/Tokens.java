package io.millrace.collector.model;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An expression as words, texts and signs. It is not parsed: the warehouse does that. */
final class Tokens {
    /** A text, a quoted name, a word, a comment, or any other character. */
    private static final Pattern TOKEN = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\w++|--[^\n]*+|\\S");

    private final String sql;
    private final List<MatchResult> tokens;

    Tokens(String sql) {
        this.sql = sql;
        tokens = TOKEN.matcher(sql).results().toList();
    }

    int size() {
        return tokens.size();
    }

    /** In lower case; empty past the end. */
    String word(int place) {
        return place < tokens.size() ? tokens.get(place).group().toLowerCase(Locale.ROOT) : "";
    }

    /** The first token from {@code start} that is one of {@code stops}, or closes the bracket that it is in. */
    int next(int start, Set<String> stops) {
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

    /** The text of some tokens, in brackets. */
    String between(int start, int end) {
        return start >= end
                ? "(NULL)"
                : "("
                        + sql.substring(
                                tokens.get(start).start(), tokens.get(end - 1).end()) + "\n)";
    }

    /** Whether it has a window function, or a subquery of a table. One of a function, such as unnest, is no matter. */
    boolean readsOtherRows() {
        return IntStream.range(0, size()).anyMatch(i -> {
            if (word(i).equals("select")) {
                int from = next(i + 1, Set.of("from"));
                return word(from).equals("from")
                        && !word(from + 1).equals("(")
                        && !word(from + 2).equals("(");
            }
            return word(i).equals(")") && word(i + 1).equals("over");
        });
    }
}
