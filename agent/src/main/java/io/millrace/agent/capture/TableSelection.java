package io.millrace.agent.capture;

import io.millrace.agent.AgentConfig;
import io.millrace.agent.AgentConfig.TableRule;
import io.millrace.proto.NamePattern;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which tables the config captures. A name beats a pattern; otherwise the last matching pattern wins. */
public final class TableSelection {
    private final List<TableRule> rules;

    public TableSelection(List<TableRule> rules) {
        this.rules = rules;
    }

    public List<TableName> select(List<TableName> tables) {
        Map<TableName, TableRule> chosen = new HashMap<>();
        for (boolean patterns : List.of(true, false)) {
            for (TableRule rule : rules) {
                if (NamePattern.isPattern(rule.pattern()) == patterns) {
                    matching(rule.pattern(), tables).forEach(table -> chosen.put(table, rule));
                }
            }
        }
        // Rules that only leave tables out would otherwise select nothing, which no one means.
        boolean byDefault = rules.stream().allMatch(rule -> rule.capture() == AgentConfig.Capture.NONE);
        return tables.stream()
                .filter(table -> {
                    TableRule rule = chosen.get(table);
                    return rule == null
                            ? byDefault && table.inDefaultSchema()
                            : rule.capture() != AgentConfig.Capture.NONE;
                })
                .toList();
    }

    /** Refuses a config that names a table which is not among these. */
    public void requireNamed(List<TableName> tables) {
        for (TableRule rule : rules) {
            if (!NamePattern.isPattern(rule.pattern()) && rule.capture() != AgentConfig.Capture.NONE) {
                require(rule.pattern(), " (" + rule.origin() + ")", tables);
            }
        }
    }

    /** The tables that a command's arguments name. */
    public static List<TableName> named(String source, List<String> names, List<TableName> tables) {
        return names.stream()
                .map(name ->
                        name.startsWith(source + ".") && matching(name, tables).isEmpty()
                                ? name.substring(source.length() + 1)
                                : name)
                .flatMap(name -> require(name, "", tables).stream())
                .distinct()
                .toList();
    }

    private static List<TableName> require(String name, String origin, List<TableName> tables) {
        List<TableName> found = matching(name, tables);
        if (found.isEmpty()) {
            throw new UserException(
                    "Cannot find table " + name + " in the source" + origin + ".",
                    Nearest.hint(name, tables.stream().map(TableName::toString).toList())
                            + "Name a table, not a view or a partition; outside the default schema, write schema.table.");
        }
        return found;
    }

    /** Case is ignored, unless a table has exactly this name. */
    private static List<TableName> matching(String pattern, List<TableName> tables) {
        List<TableName> exact = tables.stream()
                .filter(table -> pattern.equals(table.toString()) || pattern.equals(qualified(table)))
                .toList();
        if (!exact.isEmpty()) {
            return exact;
        }
        return tables.stream()
                .filter(table -> (table.inDefaultSchema() && NamePattern.matches(pattern, table.name()))
                        || (pattern.contains(".") && NamePattern.matches(pattern, qualified(table))))
                .toList();
    }

    private static String qualified(TableName table) {
        return table.schema() + "." + table.name();
    }
}
