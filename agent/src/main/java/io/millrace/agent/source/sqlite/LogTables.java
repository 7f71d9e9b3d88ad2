package io.millrace.agent.source.sqlite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The objects that all of a file's captured tables share. */
record LogTables(ObjectNames names, long maxBacklog) {
    /** As in {@code bound.sql}. */
    static final int MEASURED_EVERY = 32;

    private static final Template LOG = new Template("log.sql");
    private static final Template BOUND = new Template("bound.sql");

    /** Statements that make whatever is missing, and set the bound. */
    List<String> create() {
        List<String> statements = new ArrayList<>(
                LOG.render(Map.of("log", names.log(), "captures", names.captures(), "sizes", names.sizes())));
        statements.add("DROP TRIGGER IF EXISTS " + names.bound());
        statements.add(bound());
        return statements;
    }

    boolean isBounded(Schema schema) {
        return schema.entry("table", names.sizes()).isPresent()
                && schema.entry("trigger", names.bound())
                        .filter(trigger -> trigger.sql().equals(bound()))
                        .isPresent();
    }

    private String bound() {
        String bytes = IntStream.rangeClosed(1, LogOp.WIDTH)
                .mapToObj("coalesce(length(CAST(v%s AS BLOB)), 0)"::formatted)
                .collect(joining("\n      + "));
        return BOUND.render(Map.of(
                        "bound", names.bound(),
                        "log", names.log(),
                        "sizes", names.sizes(),
                        "bytes", bytes,
                        "max_backlog", Long.toString(maxBacklog)))
                .get(0);
    }
}
