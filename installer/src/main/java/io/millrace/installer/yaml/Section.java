package io.millrace.installer.yaml;

import io.millrace.proto.Nearest;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings of one mapping, in the order written. */
public final class Section {
    private final Setting owner;
    private final Map<String, Setting> settings;

    Section(Setting owner, Map<String, Setting> settings) {
        this.owner = owner;
        this.settings = settings;
    }

    /** Refuses every setting but the available ones. */
    public Section only(Words names) {
        for (Setting setting : settings.values()) {
            String name = setting.name();
            if (names.planned().contains(name)) {
                throw setting.unavailable(name, "Remove it.");
            }
            if (!names.available().contains(name)) {
                throw setting.invalid(
                        "there is no such setting",
                        Nearest.hint(name, names.all()) + "The settings here are "
                                + String.join(", ", names.available()) + ".");
            }
        }
        return this;
    }

    public Optional<Setting> optional(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    /** A setting that must be there. The error for a missing one shows {@code example} as its value. */
    public Setting required(String name, String example) {
        return optional(name)
                .orElseThrow(
                        () -> owner.invalid(name + " is missing", "Add it, such as `" + name + ": " + example + "`."));
    }

    public List<Setting> all() {
        return List.copyOf(settings.values());
    }

    /** The settings under {@code name}; none if it is absent. */
    public List<Setting> under(String name) {
        return optional(name).map(setting -> setting.section().all()).orElse(List.of());
    }
}
