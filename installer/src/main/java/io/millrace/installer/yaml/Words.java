package io.millrace.installer.yaml;

import java.util.List;
import java.util.stream.Stream;

/**
 * The words allowed in one place of a config file.
 *
 * @param planned have a meaning in the format that Millrace cannot yet honour, so they are refused as such
 */
public record Words(List<String> available, List<String> planned) {
    public static Words of(String... available) {
        return new Words(List.of(available), List.of());
    }

    public Words butNotYet(String... later) {
        return new Words(available, List.of(later));
    }

    List<String> all() {
        return Stream.concat(available.stream(), planned.stream()).toList();
    }
}
