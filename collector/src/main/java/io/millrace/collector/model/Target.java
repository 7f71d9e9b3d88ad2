package io.millrace.collector.model;

import io.millrace.collector.warehouse.Columns;
import java.util.List;
import java.util.Map;

/** A model whose surrogate keys others name: a dimension, a mini-dimension or a calendar. */
interface Target extends Model {
    /** The columns that {@code by} gives, each with its type. */
    Map<String, String> member();

    /** Whether a member has versions, so that its key depends on a time. */
    default boolean isTimed() {
        return false;
    }

    /** Adds the members that are missing. {@code wanted} is a query whose columns are those of {@link #member}. */
    void ensure(Run run, String wanted);

    /** An expression for a key, or for 0. Its member has been ensured. */
    String lookUp(List<String> by, String at);

    @Override
    default Columns key() {
        return new Columns(subject().dialect(), List.of(subject().surrogate()));
    }
}
