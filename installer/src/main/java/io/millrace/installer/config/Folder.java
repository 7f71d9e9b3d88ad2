package io.millrace.installer.config;

import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.YamlFile;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Where a command works. A file is read only when asked for, and a variable only when its value is, so that a command
 * needs no password that it does not use.
 */
public final class Folder {
    public static final String AGENT_FILE = "agent.yaml";
    public static final String COLLECTOR_FILE = "collector.yaml";

    private final Path path;
    private final Map<String, String> environment;

    public Folder(Path path, Map<String, String> environment) {
        this.path = path.toAbsolutePath();
        this.environment = environment;
    }

    public Path path() {
        return path;
    }

    public Path data() {
        return path.resolve("data");
    }

    public boolean hasAgent() {
        return Files.exists(path.resolve(AGENT_FILE));
    }

    public boolean hasCollector() {
        return Files.exists(path.resolve(COLLECTOR_FILE));
    }

    public AgentFile agent() {
        return AgentFile.read(read(AGENT_FILE), this);
    }

    public CollectorFile collector() {
        return CollectorFile.read(read(COLLECTOR_FILE), this);
    }

    /** Where this folder's collector listens, or else where one does by default. */
    public Address collectorAddress() {
        return hasCollector() ? CollectorFile.listen(read(COLLECTOR_FILE)) : Quantities.DEFAULT_COLLECTOR;
    }

    /** Empty if the collector is elsewhere. */
    public String modelSchema() {
        return hasCollector() ? CollectorFile.schema(read(COLLECTOR_FILE)) : "";
    }

    /** Throws, with the fix, if the folder has no such file. */
    public void require(String file) {
        if (Files.exists(path.resolve(file))) {
            return;
        }
        String problem =
                "Cannot find " + file + " in " + path + (Files.isDirectory(path) ? "." : ": there is no such folder.");
        String misnamed = file.replace(".yaml", ".yml");
        if (Files.exists(path.resolve(misnamed))) {
            throw new UserException(problem, "Rename " + misnamed + " to " + file + ".");
        }
        throw new UserException(
                problem,
                hasAgent() || hasCollector()
                        ? "Run this command in the " + file.replace(".yaml", "") + "'s folder, or add that file here."
                        : "Run `millrace init SOURCE WAREHOUSE` to write it, or name another folder with -C DIR.");
    }

    private Section read(String file) {
        require(file);
        return YamlFile.read(path.resolve(file), environment);
    }
}
