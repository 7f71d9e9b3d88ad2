package io.millrace.agent.source;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Changes whenever a table's shape does, or its rows may have changed with no trigger firing. Otherwise it stays the same,
 * through restarts too. It has a digest for each aspect that its source can see, so that a reload can name its cause.
 */
public record Fingerprint(Map<Aspect, Long> digests) {
    /** In the order in which they are blamed. Names are stored. */
    public enum Aspect {
        BACKLOG("the change table passed max_backlog, so changes were not recorded"),
        IDENTITY("it was replaced by another table of its name"),
        COLUMNS("its columns, their types or its key changed"),
        PARTITIONS("a partition was added or removed"),
        STORAGE("it was truncated or rewritten"),
        TRIGGERS("its triggers were dropped, switched off or replaced");

        private final String cause;

        Aspect(String cause) {
            this.cause = cause;
        }

        public String cause() {
            return cause;
        }
    }

    public Fingerprint {
        digests = Map.copyOf(digests);
    }

    public Fingerprint with(Aspect aspect, long digest) {
        Map<Aspect, Long> more = new HashMap<>(digests);
        more.put(aspect, digest);
        return new Fingerprint(more);
    }

    public Map<String, Long> stored() {
        Map<String, Long> stored = new TreeMap<>();
        digests.forEach((aspect, digest) -> stored.put(aspect.name(), digest));
        return stored;
    }

    /** What has happened since an earlier one was {@link #stored}, if anything has. */
    public Optional<Aspect> changeFrom(Map<String, Long> stored) {
        return Arrays.stream(Aspect.values())
                .filter(aspect -> stored.containsKey(aspect.name())
                        && !stored.get(aspect.name()).equals(digests.get(aspect)))
                .findFirst();
    }
}
