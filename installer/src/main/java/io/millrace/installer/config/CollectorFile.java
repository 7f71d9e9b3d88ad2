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
import java.util.Locale;
import java.util.Optional;

/** What {@code collector.yaml} says. */
public record CollectorFile(CollectorConfig config, Address listen) {
    static final String DEFAULT_SCHEMA = "dw";

    private static final Words SETTINGS =
            Words.of("listen", "warehouse", "timezone", "mirrors", "models").butNotYet("http", "rules");
    private static final Words WAREHOUSE =
            Words.of("url", "user", "password", "password_file", "schema").butNotYet("readers");
    private static final Words MIRROR = Words.of("history", "deletes", "merge");
    private static final Words DELETES = Words.of("apply").butNotYet("flag", "ignore");
    private static final Words MERGE = Words.of("upsert").butNotYet("insert_only", "update_only");

    static CollectorFile read(Section file, Folder folder) {
        file.only(SETTINGS);
        CollectorConfig config = new CollectorConfig(
                warehouse(file, folder.path()),
                schema(file),
                file.optional("timezone").map(zone -> zone.as(Quantities::zone)).orElse(ZoneId.of("UTC")),
                file.under("mirrors").stream().map(CollectorFile::mirror).toList(),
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
        return Models.fitting(name);
    }

    private static Login warehouse(Section file, Path folder) {
        Optional<Section> section =
                file.optional("warehouse").map(warehouse -> warehouse.section().only(WAREHOUSE));
        if (section.isPresent()
                && section.get().all().stream()
                        .anyMatch(setting -> !setting.name().equals("schema"))) {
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

    private static CollectorConfig.MirrorRule mirror(Setting entry) {
        if (!entry.name().matches("(?s).+\\..+|.*\\*.*")) {
            throw entry.invalid(
                    "it does not name the source", "Write source.table, such as shop." + entry.name() + ".");
        }
        Section mirror = entry.section().only(MIRROR);
        mirror.optional("deletes").ifPresent(deletes -> deletes.choice(DELETES));
        mirror.optional("merge").ifPresent(merge -> merge.choice(MERGE));
        return new CollectorConfig.MirrorRule(
                entry.name(), mirror.optional("history").map(Setting::flag).orElse(false), entry.origin());
    }
}
