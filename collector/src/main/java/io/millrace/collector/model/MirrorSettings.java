package io.millrace.collector.model;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.NamePattern;
import io.millrace.proto.Nearest;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code mirrors} and {@code rules} say about a table. A name beats a pattern; otherwise the last entry wins. */
final class MirrorSettings {
    private MirrorSettings() {}

    static <T> T of(
            CollectorConfig config,
            Table mirror,
            Function<CollectorConfig.MirrorRule, @Nullable T> setting,
            T otherwise) {
        T chosen = otherwise;
        for (CollectorConfig.MirrorRule rule :
                matching(config.mirrors(), CollectorConfig.MirrorRule::pattern, mirror)) {
            chosen = Objects.requireNonNullElse(setting.apply(rule), chosen);
        }
        return chosen;
    }

    /** Every rule that matches, and of those with one name, the one that wins. */
    static List<CollectorConfig.Rule> rules(CollectorConfig config, Table mirror) {
        Map<String, CollectorConfig.Rule> byName = new TreeMap<>();
        matching(config.rules(), CollectorConfig.Rule::pattern, mirror).forEach(rule -> byName.put(rule.name(), rule));
        return List.copyOf(byName.values());
    }

    /** Entries that name a table which its source does not have, each with what to say of it. */
    static Map<String, String> misnamed(CollectorConfig config, Collection<Mirror> mirrors) {
        List<String> known =
                mirrors.stream().map(mirror -> mirror.table().toString()).toList();
        Map<String, String> origins = new LinkedHashMap<>();
        config.mirrors().forEach(entry -> origins.put(entry.pattern(), entry.origin()));
        config.rules().forEach(entry -> origins.putIfAbsent(entry.pattern(), entry.origin()));
        origins.keySet()
                .removeIf(name -> NamePattern.isPattern(name)
                        || known.stream().anyMatch(name::equalsIgnoreCase)
                        || mirrors.stream()
                                .noneMatch(mirror ->
                                        NamePattern.matches(mirror.table().schema() + ".*", name)));
        origins.replaceAll((name, origin) -> "there is no such table, so its settings in " + origin + " do nothing.\n"
                + Nearest.hint(name, known) + "Name a table that its agent captures.");
        return origins;
    }

    private static <T> List<T> matching(List<T> entries, Function<T, String> pattern, Table mirror) {
        return entries.stream()
                .filter(entry -> NamePattern.matches(pattern.apply(entry), mirror.toString()))
                .sorted(Comparator.comparing(entry -> !NamePattern.isPattern(pattern.apply(entry))))
                .toList();
    }
}
