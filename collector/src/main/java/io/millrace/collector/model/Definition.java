package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a model's table was built from, in named parts. Each part's sort says what an edit to it calls for. */
final class Definition {
    /** Names are stored. */
    enum Sort {
        /** If this changes, no stored row or key means what it did. */
        GRAIN,
        /** Any edit would lose something. */
        FIXED,
        /** Adding one loses nothing; changing or removing one would. */
        ADDABLE,
        COLUMN,
        /** An edit is followed by recomputing. */
        SETTING,
        INDEX,
        READER,
        /** A source that it depends on, for {@code millrace.freshness}. */
        SOURCE,
        /** The config as written, which tells an edited model from one whose tables have changed. */
        WRITTEN
    }

    /** One thing that a model depends on. */
    record Part(Sort sort, String name) {
        @Override
        public String toString() {
            return sort == Sort.COLUMN ? "column " + name : name;
        }
    }

    private final Map<Part, String> parts = new LinkedHashMap<>();
    private boolean disposable;

    Map<Part, String> parts() {
        return parts;
    }

    List<String> names(Sort sort) {
        return parts.keySet().stream()
                .filter(part -> part.sort() == sort)
                .map(Part::name)
                .toList();
    }

    void put(Sort sort, String name, String value) {
        parts.put(new Part(sort, name), value);
    }

    void grain(String name, String value) {
        put(Sort.GRAIN, name, value);
    }

    void fixed(String name, String value) {
        put(Sort.FIXED, name, value);
    }

    void addable(String name, String value) {
        put(Sort.ADDABLE, name, value);
    }

    void column(String name, String value) {
        put(Sort.COLUMN, name, value);
    }

    void setting(String name, String value) {
        put(Sort.SETTING, name, value);
    }

    /** Says that no user reads the table, so that it may be dropped and made again. This is not stored. */
    void disposable() {
        disposable = true;
    }

    boolean isDisposable() {
        return disposable;
    }

    static String written(ModelConfig config) {
        return config.toString().replaceAll("origin=[^\\]]*", "");
    }

    /** Whether the config is not the one that this was made from. */
    boolean isEditedIn(ModelConfig config) {
        return !written(config).equals(parts.get(new Part(Sort.WRITTEN, "")));
    }
}
