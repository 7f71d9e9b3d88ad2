package io.millrace.collector.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Chooses warehouse names: lower case, short enough for every engine, and unlike any that is taken. */
public final class Names {
    private static final int MAX_BYTES = 63;

    private final Set<String> taken;

    public Names(Collection<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    /** Names several things at once, so that a name which needs no change is kept whatever the order. */
    public List<String> takeAll(List<String> wanted) {
        String[] chosen = new String[wanted.size()];
        for (boolean unchanged : List.of(true, false)) {
            for (int i = 0; i < chosen.length; i++) {
                String name = wanted.get(i);
                if (chosen[i] == null && (!unchanged || (name.equals(lower(name)) && isFree(name)))) {
                    chosen[i] = take(name);
                }
            }
        }
        return List.of(chosen);
    }

    public String take(String wanted) {
        String base = wanted.isEmpty() ? "_" : lower(wanted);
        String name = base;
        for (int number = 2; !isFree(name); number++) {
            String suffix = "_" + number;
            name = shorten(base, MAX_BYTES - suffix.length()) + suffix;
        }
        taken.add(name);
        return name;
    }

    public static boolean fits(String name) {
        return !name.isEmpty() && name.getBytes(UTF_8).length <= MAX_BYTES;
    }

    private boolean isFree(String name) {
        return fits(name) && !taken.contains(name);
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static String shorten(String name, int maxBytes) {
        CharBuffer kept = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(kept, ByteBuffer.allocate(maxBytes), true);
        return name.substring(0, kept.position());
    }
}
