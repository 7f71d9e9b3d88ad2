package io.millrace.source;

import io.millrace.proto.shape.Kind;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A column type and values of it.
 *
 * @param values SQL literals, each with its cell as {@link Replica#text} shows it
 */
public record TypeCase(String declared, Kind kind, Map<String, String> values) {
    /** Takes a line for each value: {@code literal => cell}. */
    public static TypeCase of(String declared, Kind kind, String lines) {
        Map<String, String> values = new LinkedHashMap<>();
        lines.lines().map(line -> line.split(" => ?", 2)).forEach(parts -> values.put(parts[0], parts[1]));
        return new TypeCase(declared, kind, values);
    }

    @Override
    public String toString() {
        return declared.isEmpty() ? "no type" : declared;
    }
}
