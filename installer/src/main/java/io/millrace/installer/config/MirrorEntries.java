package io.millrace.installer.config;

import io.millrace.collector.CollectorConfig;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.installer.yaml.Words;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads {@code mirrors} and {@code rules}, whose entries are named after tables. */
final class MirrorEntries {
    private static final Words MIRROR = Words.of("history", "deletes", "merge");
    private static final Words RULE = Words.of("check", "else");
    private static final Words ELSE = Words.of("warn", "quarantine");

    private MirrorEntries() {}

    static CollectorConfig.MirrorRule mirror(Setting entry) {
        String pattern = pattern(entry);
        Section mirror = entry.section().only(MIRROR);
        return new CollectorConfig.MirrorRule(
                pattern,
                mirror.optional("history").map(Setting::flag).orElse(null),
                mirror.optional("deletes")
                        .map(deletes -> choice(deletes, CollectorConfig.Deletes.class))
                        .orElse(null),
                mirror.optional("merge")
                        .map(merge -> choice(merge, CollectorConfig.Merge.class))
                        .orElse(null),
                entry.origin());
    }

    static Stream<CollectorConfig.Rule> rules(Setting table) {
        String pattern = pattern(table);
        return table.section().all().stream().map(entry -> {
            if (!entry.isSection()) {
                throw entry.invalid(
                        "a rule needs a name and a check",
                        "Write it like positive: {check: amount >= 0, else: quarantine}.");
            }
            Section rule = entry.section().only(RULE);
            boolean quarantine = rule.optional("else")
                    .map(otherwise -> otherwise.choice(ELSE).equals("quarantine"))
                    .orElse(false);
            return new CollectorConfig.Rule(
                    pattern, entry.name(), rule.required("check", "amount >= 0").text(), quarantine, entry.origin());
        });
    }

    private static String pattern(Setting entry) {
        if (!entry.name().matches("(?s).+\\..+|.*\\*.*")) {
            throw entry.invalid(
                    "it does not name the source", "Write source.table, such as shop." + entry.name() + ".");
        }
        return entry.name();
    }

    private static <E extends Enum<E>> E choice(Setting setting, Class<E> choices) {
        String[] words = Arrays.stream(choices.getEnumConstants())
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return Enum.valueOf(choices, setting.choice(Words.of(words)).toUpperCase(Locale.ROOT));
    }
}
