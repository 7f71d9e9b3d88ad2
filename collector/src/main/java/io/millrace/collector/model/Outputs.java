package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Names;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A model's columns, each with the SQL that computes it. */
final class Outputs {
    private final ModelConfig config;
    private final Dialect dialect;
    private final Map<String, String> sql = new LinkedHashMap<>();

    Outputs(ModelConfig config, Dialect dialect) {
        this.config = config;
        this.dialect = dialect;
    }

    /** Adds a column, and returns false if it was there already with the same meaning. */
    boolean add(String name, String expression) {
        String before = sql.putIfAbsent(name, expression);
        if (before != null && !before.equals(expression)) {
            throw new ModelFailure(
                    config,
                    "it would have two columns named " + name,
                    "Give one another name, as in columns: {other_name: " + name + "}.");
        }
        if (!Names.fits(name)) {
            throw new ModelFailure(config, "the column name " + name + " is too long", "Use at most 63 bytes.");
        }
        return before == null;
    }

    Columns columns() {
        return new Columns(dialect, List.copyOf(sql.keySet()));
    }

    /** {@code expression AS "name", ...} for all columns. */
    String select() {
        return select(columns().names());
    }

    String select(List<String> names) {
        return names.stream()
                .map(name -> sql.get(name) + " AS " + dialect.quote(name))
                .collect(joining(", "));
    }
}
