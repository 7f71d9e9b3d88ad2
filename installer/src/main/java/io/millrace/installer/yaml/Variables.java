package io.millrace.installer.yaml;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** {@code ${NAME}} and {@code ${NAME:-default}} in values. With its dollar sign doubled, one is plain text. */
public final class Variables {
    private static final Pattern WRITTEN = Pattern.compile("\\$\\{\\w+(:-[^}\\n]*)?}");
    private static final Pattern USE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)(?::-([^}]*))?})?");
    private static final String FLOW_SIGNS = "{}[],";
    private static final String STAND_INS = "\uF8F0\uF8F1\uF8F2\uF8F3\uF8F4";

    private final Map<String, String> environment;

    Variables(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Text that reads back as itself. */
    public static String escape(String text) {
        return text.replace("${", "$${");
    }

    /** Hides the braces of variables from the parser, which would refuse them inside a one-line mapping. */
    static String mask(String document) {
        return WRITTEN.matcher(document)
                .replaceAll(
                        use -> Matcher.quoteReplacement(StringUtils.replaceChars(use.group(), FLOW_SIGNS, STAND_INS)));
    }

    static String unmask(String text) {
        return StringUtils.replaceChars(text, STAND_INS, FLOW_SIGNS);
    }

    String expand(String text, Setting setting) {
        return USE.matcher(unmask(text)).replaceAll(use -> Matcher.quoteReplacement(value(use, setting)));
    }

    private String value(MatchResult use, Setting setting) {
        if (use.group().startsWith("$$")) {
            return "${";
        }
        String name = use.group(1);
        if (name == null) {
            throw setting.invalid(
                    "a variable is not well formed", "Write ${NAME} or ${NAME:-default}, or $${ for a plain ${.");
        }
        String value = environment.get(name);
        String fallback = use.group(2);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        }
        if (value == null) {
            throw setting.invalid(
                    "the environment variable " + name + " is not set",
                    "Set it, or give a default: ${" + name + ":-value}.");
        }
        return value;
    }
}
