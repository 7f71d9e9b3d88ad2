package io.millrace.agent.source.sqlite;

import com.google.common.base.Ascii;
import io.millrace.agent.source.sqlite.SqliteTable.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The expressions and condition of a CREATE INDEX statement, which no pragma gives, made fit to stand in a trigger. */
final class IndexText {
    private static final Pattern TOKEN = Pattern.compile(
            "--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\s++|(?:'[^']*+')++|(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|\\[[^]]*+]"
                    + "|\\.?\\d[\\w.]*+|[\\w$\\x{80}-\\x{10FFFF}]++|.",
            Pattern.DOTALL);

    private final List<Field> columns;
    private final List<List<String>> terms = new ArrayList<>();
    private final List<String> filter = new ArrayList<>();

    IndexText(String createIndex, List<Field> columns) {
        this.columns = columns;
        List<String> tokens = tokens(createIndex);
        int at = tokens.indexOf("(");
        int start = at + 1;
        for (int depth = 1; depth > 0; ) {
            String token = tokens.get(++at);
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.equals(","))) {
                terms.add(withoutDirection(trim(tokens.subList(start, at))));
                start = at + 1;
            }
        }
        filter.addAll(
                trim(tokens.subList(start, tokens.size())).stream().skip(1).toList());
    }

    /** A column's default as an expression. There alone, SQLite takes a name to be a string. */
    static String defaultValue(String declared) {
        List<String> tokens = trim(tokens(declared));
        boolean name = tokens.size() == 1
                && tokens.get(0).matches("(?is)(?!(null|true|false|current_(date|time|timestamp))$)[^\\d.'].*");
        return name ? literal(unquote(tokens.get(0))) : "(" + String.join("", tokens) + ")";
    }

    String term(int place) {
        return join(terms.get(place));
    }

    @Nullable
    String filter() {
        return filter.isEmpty() ? null : join(filter);
    }

    /** The columns that a term or the condition may name. */
    List<Field> columnsOf(int place) {
        List<String> tokens = new ArrayList<>(terms.get(place));
        tokens.addAll(filter);
        return columns.stream()
                .filter(column -> tokens.stream().anyMatch(token -> names(token, column)))
                .toList();
    }

    /** Drops table names, which an alias would hide, and respells strings that were written in double quotes. */
    private String join(List<String> tokens) {
        StringBuilder sql = new StringBuilder();
        String previous = "";
        for (int at = 0; at < tokens.size(); at++) {
            String token = tokens.get(at);
            String next = trim(tokens.subList(at + 1, tokens.size())).stream()
                    .findFirst()
                    .orElse("");
            if (token.equals(".") || (next.equals(".") && !token.isBlank())) {
                continue;
            }
            boolean string = token.startsWith("\"")
                    && !next.equals("(")
                    && !previous.matches("(?i)collate|as")
                    && columns.stream().noneMatch(column -> names(token, column));
            sql.append(string ? literal(unquote(token)) : token);
            previous = token.isBlank() ? previous : token;
        }
        return "(" + sql.toString().trim() + ")";
    }

    private static List<String> tokens(String sql) {
        return TOKEN.matcher(sql)
                .results()
                .map(MatchResult::group)
                .map(token -> token.isBlank() || token.startsWith("--") || token.startsWith("/*") ? " " : token)
                .toList();
    }

    private static List<String> trim(List<String> tokens) {
        int from = 0;
        int to = tokens.size();
        while (from < to && tokens.get(from).isBlank()) {
            from++;
        }
        while (from < to && tokens.get(to - 1).isBlank()) {
            to--;
        }
        return tokens.subList(from, to);
    }

    private static List<String> withoutDirection(List<String> term) {
        return term.get(term.size() - 1).matches("(?i)asc|desc") ? term.subList(0, term.size() - 1) : term;
    }

    private static boolean names(String token, Field column) {
        return Ascii.equalsIgnoreCase(unquote(token), column.name());
    }

    private static String unquote(String token) {
        String mark = token.substring(0, 1);
        if (token.length() < 2 || !"\"`[".contains(mark)) {
            return token;
        }
        String inner = token.substring(1, token.length() - 1);
        return mark.equals("[") ? inner : inner.replace(mark + mark, mark);
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
