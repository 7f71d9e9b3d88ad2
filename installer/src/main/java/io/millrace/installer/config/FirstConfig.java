package io.millrace.installer.config;

import io.millrace.installer.file.FileFailures;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.installer.yaml.Variables;
import io.millrace.proto.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes a folder's two config files, with each password in a file of its own. */
public final class FirstConfig {
    private static final Dump YAML = new Dump(DumpSettings.builder()
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setSplitLines(false)
            .build());
    private static final String TABLES_EXAMPLE = """

            # Every table of the default schema is captured. To choose:
            # tables:
            #   "*": {}
            #   tmp_*: {capture: none}
            """;
    private static final String MODELS_EXAMPLE = """

            # Every captured table is mirrored. To build a star schema on the mirrors:
            # models:
            #   dim_customer: {kind: dimension, from: SOURCE.customer, columns: [name, city]}
            #   fact_sale:
            #     kind: fact
            #     from: SOURCE.sale
            #     at: sold_at
            #     keys:
            #       customer_key: {dimension: dim_customer, by: customer_id}
            #     columns: [amount]
            """;

    private FirstConfig() {}

    /**
     * Writes all of the files or, if one exists, none.
     *
     * @param source a URL or a path, as is {@code warehouse}
     * @return the names of the files
     */
    public static List<String> write(Path folder, String source, String warehouse, Optional<String> chosenName) {
        DatabaseUrl from = locate(source, Side.SOURCE);
        DatabaseUrl to = locate(warehouse, Side.WAREHOUSE);
        if (from instanceof DatabaseUrl.InFile file) {
            checkSourceFile(folder, file, to);
        }
        String name = chosenName.orElseGet(() -> SourceName.after(from.database()));
        try {
            SourceName.check(name, CollectorFile.DEFAULT_SCHEMA);
        } catch (IllegalArgumentException e) {
            throw new UserException("Invalid name " + name + ".", String.valueOf(e.getMessage()));
        }
        Map<String, String> files = new TreeMap<>();
        files.put(
                Folder.AGENT_FILE,
                YAML.dumpToString(Map.of("name", name)) + login(from, Side.SOURCE, files) + TABLES_EXAMPLE);
        files.put(Folder.COLLECTOR_FILE, login(to, Side.WAREHOUSE, files) + MODELS_EXAMPLE.replace("SOURCE", name));
        for (String file : files.keySet()) {
            if (Files.exists(folder.resolve(file), LinkOption.NOFOLLOW_LINKS)) {
                throw new UserException(
                        "Cannot write " + folder.resolve(file) + ": it already exists.",
                        "Edit it, or name a new folder with -C DIR.");
            }
        }
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw FileFailures.cannot("create", folder, e);
        }
        files.forEach((file, text) -> PrivateFiles.write(folder.resolve(file), text));
        return List.copyOf(files.keySet());
    }

    private static DatabaseUrl locate(String text, Side side) {
        try {
            boolean path = !text.isBlank() && !text.matches("(?s)[^/]*[:=].*");
            return path ? new DatabaseUrl.InFile(side, Path.of(text), "") : DatabaseUrl.parse(text, side);
        } catch (IllegalArgumentException e) {
            throw new UserException("Invalid " + side.word() + ".", String.valueOf(e.getMessage()));
        }
    }

    private static void checkSourceFile(Path folder, DatabaseUrl.InFile source, DatabaseUrl warehouse) {
        Path path = folder.resolve(source.path()).normalize();
        if (!Files.isRegularFile(path)) {
            throw new UserException(
                    "Cannot find the SQLite database " + path + ".",
                    "Give its full path, or its path from " + folder + ".");
        }
        if (warehouse instanceof DatabaseUrl.InFile file
                && folder.resolve(file.path()).normalize().equals(path)) {
            throw new UserException(
                    "Invalid warehouse: it is the source's own file.", "Name a new file, such as warehouse.duckdb.");
        }
    }

    private static String login(DatabaseUrl database, Side side, Map<String, String> files) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("url", Variables.escape(database.jdbc()));
        if (database instanceof DatabaseUrl.Server server) {
            server.user().ifPresent(user -> settings.put("user", Variables.escape(user)));
            server.password().ifPresent(password -> {
                String file = side.word() + ".password";
                settings.put("password_file", file);
                files.put(file, password + "\n");
            });
        }
        return YAML.dumpToString(Map.of(side.word(), settings));
    }
}
