package io.millrace.proto;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests what a mistyped name was meant to be. */
public final class Nearest {
    private Nearest() {}

    public static Optional<String> to(String typed, Collection<String> names) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        Function<String, Integer> distance =
                name -> LevenshteinDistance.getDefaultInstance().apply(wanted, name.toLowerCase(Locale.ROOT));
        return names.stream()
                .min(Comparator.comparing(distance))
                .filter(name -> distance.apply(name) <= Math.max(2, wanted.length() / 2));
    }

    /** A question to put before a fix, or nothing when no name is near. */
    public static String hint(String typed, Collection<String> names) {
        return to(typed, names).map(name -> "Did you mean " + name + "? ").orElse("");
    }
}
