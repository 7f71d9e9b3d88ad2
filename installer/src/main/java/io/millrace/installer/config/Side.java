package io.millrace.installer.config;

import java.util.List;
import java.util.Locale;

/** An end of the pipeline. Each takes PostgreSQL, and one engine that keeps its database in a file. */
enum Side {
    SOURCE("sqlite", '?', List.of("mariadb", "mysql", "sqlserver", "oracle")),
    WAREHOUSE("duckdb", ';', List.of("trino", "sqlserver"));

    private final String fileEngine;
    private final char optionSign;
    private final String plannedEngines;

    Side(String fileEngine, char optionSign, List<String> plannedEngines) {
        this.fileEngine = fileEngine;
        this.optionSign = optionSign;
        this.plannedEngines = String.join("|", plannedEngines);
    }

    String fileEngine() {
        return fileEngine;
    }

    /** What ends the path in that engine's URLs. */
    char optionSign() {
        return optionSign;
    }

    boolean plans(String engine) {
        return engine.matches(plannedEngines);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String urlFix() {
        return "Write it like jdbc:postgresql://host:5432/database or jdbc:" + fileEngine + ":FILE.";
    }
}
