package io.millrace.collector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code models}. Names of models, columns and keys are lower case. */
public sealed interface ModelConfig {
    String name();

    /** The mirror that it is built on: {@code source.table}. */
    String from();

    /** Where it was written, such as "collector.yaml line 7". */
    String origin();

    /**
     * A column of a model.
     *
     * @param expression in the warehouse's SQL; for a plain column, just its name as the user wrote it
     */
    record Output(String name, String expression) {}

    /**
     * A type 2 dimension.
     *
     * @param columns empty if the user named none, which means every column
     */
    record Dimension(String name, String from, List<Output> columns, String origin) implements ModelConfig {}

    /**
     * A fact.
     *
     * @param at an expression for when a row happened; null means when it was inserted
     * @param columns empty if the user named none
     */
    record Fact(String name, String from, @Nullable String at, List<Key> keys, List<Output> columns, String origin)
            implements ModelConfig {}

    /**
     * A fact's surrogate key.
     *
     * @param by an expression for each column of the dimension's own key
     */
    record Key(String name, String dimension, List<String> by) {}
}
