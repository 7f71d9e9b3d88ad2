package io.millrace.proto;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.regex.Pattern;

/** A table name in a config file, where {@code *} stands for any run of characters. Case is ignored. */
public final class NamePattern {
    private NamePattern() {}

    public static boolean isPattern(String text) {
        return text.contains("*");
    }

    public static boolean matches(String pattern, String name) {
        String expression =
                Arrays.stream(pattern.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*"));
        return Pattern.compile(expression, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .matcher(name)
                .matches();
    }
}
