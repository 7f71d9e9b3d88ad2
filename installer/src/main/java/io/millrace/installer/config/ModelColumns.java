package io.millrace.installer.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.collector.ModelConfig;
import io.millrace.installer.yaml.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads lists of columns, and keeps the names in one scope apart. */
final class ModelColumns {
    /** PostgreSQL would cut a longer name short. */
    private static final int MAX_NAME_BYTES = 63;

    private final Set<String> taken = new HashSet<>();

    /** Throws IllegalArgumentException, with the fix, if the warehouse cannot hold the name. */
    static String fitting(String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("Shorten the name to " + MAX_NAME_BYTES + " bytes.");
        }
        return name;
    }

    /** Plain columns, {@code name: expression} entries, or a list of both. */
    List<ModelConfig.Output> read(Setting list) {
        List<ModelConfig.Output> columns = new ArrayList<>();
        for (Setting item : list.items()) {
            if (!item.isSection()) {
                columns.add(new ModelConfig.Output(newName(item.text(), item), item.text()));
                continue;
            }
            if (item.section().all().isEmpty()) {
                throw item.invalid("it names no column", "Name some, or leave it out.");
            }
            for (Setting column : item.section().all()) {
                columns.add(new ModelConfig.Output(newName(column.name(), column), column.text()));
            }
        }
        return List.copyOf(columns);
    }

    String newName(String written, Setting setting) {
        String name = written.toLowerCase(Locale.ROOT);
        if (!taken.add(name)) {
            throw setting.invalid("the name " + name + " is used twice", "Keep one of the two. Names are lower-cased.");
        }
        try {
            return fitting(name);
        } catch (IllegalArgumentException e) {
            throw setting.invalid("the name is too long", String.valueOf(e.getMessage()));
        }
    }
}
