package io.millrace.agent.source.sqlite;

import io.millrace.proto.UserException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an agent's objects are called: {@code millrace_<agent>_<role>}, and {@code _<number>} if they serve one table. A
 * role is one word, so the names of agents {@code shop} and {@code shop_eu} cannot be confused.
 */
record ObjectNames(String agent) {
    private static final Pattern NUMBERED = Pattern.compile("millrace_(\\w+)_[a-z]+_(\\d{1,10})");
    private static final Pattern OF_ANY_AGENT = Pattern.compile(
            "millrace_\\w+_(log|captures|sizes|bound|(suspects|pending(index)?|seal|convict|(pre|pend)?(insert|update|delete))_\\d{1,10})");

    ObjectNames {
        if (!agent.matches("[a-z][a-z0-9_]{0,39}")) {
            throw new UserException(
                    "Invalid agent name " + agent + ".", "Use up to 40 lower-case letters, digits and underscores.");
        }
    }

    static boolean isOfAnyAgent(String name) {
        return OF_ANY_AGENT.matcher(name).matches();
    }

    String prefix() {
        return "millrace_" + agent + "_";
    }

    String log() {
        return prefix() + "log";
    }

    String sizes() {
        return prefix() + "sizes";
    }

    String bound() {
        return prefix() + "bound";
    }

    String captures() {
        return prefix() + "captures";
    }

    String suspects(long number) {
        return prefix() + "suspects_" + number;
    }

    String pending(long number) {
        return prefix() + "pending_" + number;
    }

    String seal(long number) {
        return prefix() + "seal_" + number;
    }

    /** The number that ends one of this agent's names, or 0 for any other name. */
    long number(String name) {
        Matcher parts = NUMBERED.matcher(name);
        return isOfAnyAgent(name) && parts.matches() && parts.group(1).equals(agent)
                ? Long.parseLong(parts.group(2))
                : 0;
    }
}
