package io.millrace.collector;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code models}. Names of models, joins, columns and keys are lower case. */
public sealed interface ModelConfig {
    String name();

    /** Where it was written, such as "collector.yaml line 7". */
    String origin();

    /** A model that is computed from rows. */
    sealed interface Derived extends ModelConfig {
        Rows rows();
    }

    /**
     * The rows that a model is computed from.
     *
     * @param from {@code source.table}, or the name of a model
     * @param joins each may use those before it
     */
    record Rows(String from, List<Join> joins, @Nullable String where) {
        public static Rows of(String from) {
            return new Rows(from, List.of(), null);
        }
    }

    /**
     * A many-to-one left join.
     *
     * @param name what expressions call the table
     * @param by an expression for each column of the joined table's key
     * @param asOf in a fact: whether it gives the values at the fact's time, not the current ones
     */
    record Join(String name, String from, List<String> by, boolean asOf) {}

    /**
     * A column of a model.
     *
     * @param expression in the warehouse's SQL; for a plain column, just its name as the user wrote it
     */
    record Output(String name, String expression) {}

    /**
     * A surrogate key of a fact, or an outrigger of a dimension.
     *
     * @param dimension a dimension, mini-dimension or calendar
     * @param by an expression for each column of that model's own key
     * @param at in a fact: an expression, {@link #CURRENT}, or null for the fact's own time
     */
    record Key(
            String name,
            String dimension,
            List<String> by,
            @Nullable String at) {
        public static final String CURRENT = "current";
    }

    /** The length of a balance's or a snapshot's rows. Weeks begin on Monday. */
    enum Period {
        DAY,
        WEEK,
        MONTH,
        QUARTER,
        YEAR
    }

    /**
     * A dimension. A column is type 2 unless it is in {@code overwrite} or {@code fixed}.
     *
     * @param columns empty if the user named none, which means every column
     */
    record Dimension(
            String name,
            Rows rows,
            List<Output> columns,
            List<String> overwrite,
            List<String> fixed,
            List<String> previous,
            List<Key> keys,
            String origin)
            implements Derived {}

    /** Each combination of some values that a fact has used. */
    record MiniDimension(String name, List<String> columns, String origin) implements ModelConfig {}

    /**
     * A calendar.
     *
     * @param fiscalStart the month, from 1, in which the fiscal year begins
     * @param range null means the whole years in use
     * @param columns beside the standard ones, which they may use
     */
    record Calendar(String name, int fiscalStart, @Nullable Days range, List<Output> columns, String origin)
            implements ModelConfig {}

    /** Both ends are included, and lie in the years 1 to 9999. */
    record Days(LocalDate first, LocalDate last) {}

    /**
     * A fact.
     *
     * @param at an expression for when a row happened; null means when it was inserted
     * @param columns empty if the user named none
     */
    record Fact(String name, Rows rows, @Nullable String at, List<Key> keys, List<Output> columns, String origin)
            implements Derived {}

    /** A GROUP BY, whose {@code columns} are aggregates. With no {@code group} it has one row. */
    record Summary(String name, Rows rows, List<Output> group, List<Output> columns, String origin)
            implements Derived {}

    /** A running total of {@code sum} for each group and period. */
    record Balance(String name, Rows rows, List<Output> group, String sum, String at, Period period, String origin)
            implements Derived {}

    /**
     * Every row as it stood at the end of each period.
     *
     * @param columns empty if the user named none, which means every column
     */
    record Snapshot(String name, Rows rows, Period period, List<Output> columns, String origin) implements Derived {}

    /** The rules that match one mirror, which are kept like a model. The collector makes these; no one writes one. */
    record Checks(String name, Rows rows, List<CollectorConfig.Rule> rules, String origin) implements Derived {}
}
