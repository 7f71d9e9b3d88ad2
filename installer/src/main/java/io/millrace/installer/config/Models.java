package io.millrace.installer.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.collector.ModelConfig;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.installer.yaml.Words;
import io.millrace.proto.NamePattern;
import io.millrace.proto.Nearest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Reads {@code models}. */
final class Models {
    private static final Words KINDS =
            Words.of("dimension", "fact").butNotYet("calendar", "mini_dimension", "summary", "balance", "snapshot");
    private static final Words DIMENSION =
            Words.of("kind", "from", "columns").butNotYet("join", "where", "overwrite", "fixed", "previous", "keys");
    private static final Words FACT =
            Words.of("kind", "from", "at", "keys", "columns").butNotYet("join", "where", "as_of");
    private static final Words KEY = Words.of("dimension", "by").butNotYet("at");

    /** PostgreSQL would cut a longer name short. */
    private static final int MAX_NAME_BYTES = 63;

    private Models() {}

    static List<ModelConfig> read(List<Setting> entries) {
        Set<String> dimensions = new TreeSet<>();
        for (Setting entry : entries) {
            if (kind(entry).equals("dimension")) {
                dimensions.add(lower(entry.name()));
            }
        }
        Set<String> taken = new HashSet<>();
        return entries.stream()
                .map(entry -> model(newName(entry.name(), entry, taken), entry, dimensions))
                .toList();
    }

    /** @throws IllegalArgumentException if the warehouse cannot hold the name */
    static String fitting(String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("Shorten the name to " + MAX_NAME_BYTES + " bytes.");
        }
        return name;
    }

    private static String kind(Setting entry) {
        return entry.section().required("kind", "dimension").choice(KINDS);
    }

    private static ModelConfig model(String name, Setting entry, Set<String> dimensions) {
        Set<String> taken = new HashSet<>();
        if (kind(entry).equals("dimension")) {
            Section dimension = entry.section().only(DIMENSION);
            return new ModelConfig.Dimension(name, from(dimension), columns(dimension, taken), entry.origin());
        }
        Section fact = entry.section().only(FACT);
        return new ModelConfig.Fact(
                name,
                from(fact),
                fact.optional("at").map(Setting::text).orElse(null),
                fact.under("keys").stream()
                        .map(key -> key(key, dimensions, taken))
                        .toList(),
                columns(fact, taken),
                entry.origin());
    }

    private static String from(Section model) {
        Setting from = model.required("from", "shop.customer");
        String table = from.text();
        if (NamePattern.isPattern(table)) {
            throw from.unavailable("a pattern as from", "Name one table.");
        }
        if (!table.matches("(?s).+\\..+")) {
            throw from.invalid("it does not name the source", "Write source.table, such as shop." + table + ".");
        }
        return table;
    }

    private static ModelConfig.Key key(Setting entry, Set<String> dimensions, Set<String> taken) {
        Section key = entry.section().only(KEY);
        Setting target = key.required("dimension", "dim_customer");
        String dimension = lower(target.text());
        if (!dimensions.contains(dimension)) {
            throw target.invalid(
                    "there is no dimension " + dimension,
                    Nearest.hint(dimension, dimensions) + "Name a model whose kind is dimension.");
        }
        List<String> by = key.required("by", "customer_id").items().stream()
                .map(Setting::text)
                .toList();
        return new ModelConfig.Key(newName(entry.name(), entry, taken), dimension, by);
    }

    private static List<ModelConfig.Output> columns(Section model, Set<String> taken) {
        List<ModelConfig.Output> columns = new ArrayList<>();
        for (Setting item : model.optional("columns").map(Setting::items).orElse(List.of())) {
            if (!item.isSection()) {
                columns.add(new ModelConfig.Output(newName(item.text(), item, taken), item.text()));
                continue;
            }
            if (item.section().all().isEmpty()) {
                throw item.invalid("it names no column", "Name some, or leave it out.");
            }
            for (Setting column : item.section().all()) {
                columns.add(new ModelConfig.Output(newName(column.name(), column, taken), column.text()));
            }
        }
        return List.copyOf(columns);
    }

    private static String newName(String written, Setting setting, Set<String> taken) {
        String name = lower(written);
        if (!taken.add(name)) {
            throw setting.invalid("the name " + name + " is used twice", "Keep one of the two. Names are lower-cased.");
        }
        try {
            return fitting(name);
        } catch (IllegalArgumentException e) {
            throw setting.invalid("the name is too long", String.valueOf(e.getMessage()));
        }
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
