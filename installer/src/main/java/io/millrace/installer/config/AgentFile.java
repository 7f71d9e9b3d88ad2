package io.millrace.installer.config;

import io.millrace.agent.AgentConfig;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.installer.yaml.Words;
import io.millrace.proto.endpoint.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What {@code agent.yaml} says.
 *
 * @param collectors empty if it names none
 * @param admin where the admin service listens
 */
public record AgentFile(AgentConfig config, List<Address> collectors, Optional<Path> credentials, Address admin) {
    private static final Words SETTINGS = Words.of(
                    "name", "source", "collector", "credentials", "admin", "tables", "max_buffer", "max_backlog")
            .butNotYet("hash_key");
    private static final Words SOURCE = Words.of("url", "user", "password", "password_file");
    private static final Words TABLE = Words.of("capture")
            .butNotYet(
                    "exclude",
                    "include",
                    "hash",
                    "where",
                    "key",
                    "column",
                    "period",
                    "every",
                    "reconcile",
                    "query",
                    "files",
                    "types",
                    "max_delete");
    private static final Words CAPTURE = Words.of("trigger", "none").butNotYet("cursor", "window", "diff");
    private static final long DEFAULT_MAX_BUFFER = Quantities.bytes("20GB");
    private static final long DEFAULT_MAX_BACKLOG = Quantities.bytes("10GB");
    private static final long LEAST_BACKLOG = Quantities.bytes("1MB");

    static AgentFile read(Section file, Folder folder) {
        file.only(SETTINGS);
        String modelSchema = folder.modelSchema();
        String name = file.required("name", "shop").as(text -> SourceName.check(text, modelSchema));
        List<AgentConfig.TableRule> tables =
                file.optional("tables").map(AgentFile::tables).orElse(List.of());
        Section source = file.required("source", "{url: 'jdbc:postgresql://localhost:5432/shop', user: millrace}")
                .section()
                .only(SOURCE);
        AgentConfig config = new AgentConfig(
                name,
                Logins.read(
                        source,
                        source.required("url", "jdbc:postgresql://localhost:5432/shop"),
                        Side.SOURCE,
                        folder.path()),
                tables,
                folder.data().resolve("agent"),
                file.optional("max_buffer")
                        .map(size -> size.as(Quantities::bytes))
                        .orElse(DEFAULT_MAX_BUFFER),
                file.optional("max_backlog")
                        .map(size -> size.as(AgentFile::backlog))
                        .orElse(DEFAULT_MAX_BACKLOG));
        return new AgentFile(
                config,
                file.optional("collector").map(Setting::items).orElse(List.of()).stream()
                        .map(address -> address.as(Quantities::server))
                        .toList(),
                file.optional("credentials").map(path -> path.as(folder.path()::resolve)),
                file.optional("admin")
                        .map(address -> address.as(Quantities::listener))
                        .orElse(Address.FREE_LOOPBACK));
    }

    private static long backlog(String size) {
        long bytes = Quantities.bytes(size);
        if (bytes < LEAST_BACKLOG) {
            throw new IllegalArgumentException("Write 1MB or more. Each time it is passed, every table is reloaded.");
        }
        return bytes;
    }

    private static List<AgentConfig.TableRule> tables(Setting tables) {
        List<Setting> entries = tables.section().all();
        if (entries.isEmpty()) {
            throw tables.invalid(
                    "it names no table", "Name some, such as `customer: {}`, or leave it out to capture every table.");
        }
        return entries.stream().map(AgentFile::table).toList();
    }

    private static AgentConfig.TableRule table(Setting entry) {
        String capture = entry.section()
                .only(TABLE)
                .optional("capture")
                .map(mode -> mode.choice(CAPTURE))
                .orElse("trigger");
        return new AgentConfig.TableRule(
                entry.name(), AgentConfig.Capture.valueOf(capture.toUpperCase(Locale.ROOT)), entry.origin());
    }
}
