package io.millrace.installer.config;

import io.millrace.collector.CollectorConfig;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.installer.yaml.Words;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import io.millrace.proto.jdbc.Login;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code collector.yaml} says. */
public record CollectorFile(CollectorConfig config, Address listen) {
    static final String DEFAULT_SCHEMA = "dw";

    private static final Words SETTINGS = Words.of("listen", "warehouse", "timezone", "mirrors", "rules", "models")
            .butNotYet("http");
    private static final Words WAREHOUSE = Words.of("url", "user", "password", "password_file", "schema", "readers");

    static CollectorFile read(Section file, Folder folder) {
        file.only(SETTINGS);
        CollectorConfig config = new CollectorConfig(
                warehouse(file, folder.path()),
                schema(file),
                file
                        .optional("warehouse")
                        .flatMap(warehouse -> warehouse.section().optional("readers"))
                        .map(Setting::items)
                        .orElse(List.of())
                        .stream()
                        .map(Setting::text)
                        .toList(),
                file.optional("timezone").map(zone -> zone.as(Quantities::zone)).orElse(ZoneId.of("UTC")),
                file.under("mirrors").stream().map(MirrorEntries::mirror).toList(),
                file.under("rules").stream().flatMap(MirrorEntries::rules).toList(),
                Models.read(file.under("models")),
                folder.data().resolve("scratch"));
        return new CollectorFile(config, listen(file));
    }

    static Address listen(Section file) {
        return file.optional("listen")
                .map(address -> address.as(Quantities::listener))
                .orElse(Quantities.DEFAULT_COLLECTOR);
    }

    static String schema(Section file) {
        return file.optional("warehouse")
                .flatMap(warehouse -> warehouse.section().optional("schema"))
                .map(schema -> schema.as(CollectorFile::schemaName))
                .orElse(DEFAULT_SCHEMA);
    }

    private static String schemaName(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (name.matches("millrace|information_schema|pg_.*")) {
            throw new IllegalArgumentException(
                    "Choose another name: the warehouse uses the schema " + name + " itself.");
        }
        return ModelColumns.fitting(name);
    }

    private static Login warehouse(Section file, Path folder) {
        Optional<Section> section =
                file.optional("warehouse").map(warehouse -> warehouse.section().only(WAREHOUSE));
        if (section.isPresent()
                && section.get().all().stream()
                        .anyMatch(setting -> !List.of("schema", "readers").contains(setting.name()))) {
            return Logins.read(
                    section.get(),
                    section.get().required("url", "jdbc:postgresql://localhost:5432/warehouse"),
                    Side.WAREHOUSE,
                    folder);
        }
        try {
            return Logins.of(
                    new DatabaseUrl.InFile(Side.WAREHOUSE, folder.resolve("warehouse.duckdb"), ""), Side.WAREHOUSE);
        } catch (IllegalArgumentException e) {
            throw new UserException("Cannot keep the warehouse in " + folder + ".", String.valueOf(e.getMessage()));
        }
    }
}
