package io.millrace.collector.model;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Table;
import java.util.List;
import java.util.Map;

/** A model whose inputs are known. It plans statements for a set of affected keys; a rebuild is that plan for all. */
interface Model {
    Subject subject();

    /** A query with the columns of the model's table. */
    String template();

    /** Further queries that the warehouse must accept. */
    default List<String> probes() {
        return List.of();
    }

    /** The columns that tell its rows apart, by which other models join it. */
    Columns key();

    /** Adds what its stored rows depend on, beside the data. */
    void define(Definition definition);

    /** Its working tables, each with a template. They hold nothing that {@link #recompute} cannot make again. */
    default Map<Table, String> ownTables() {
        return Map.of();
    }

    List<Index> indexes();

    /** Brings the table up to date with what has changed in this run. */
    void follow(Run run);

    /** Brings the table up to date with all that the warehouse holds, keeping its surrogate keys. */
    void recompute(Run run);

    /** Fills in columns that have been added to a table that is otherwise current. */
    default void fill(Run run, List<String> columns) {
        recompute(run);
    }

    /** Whether it changes rows in place, rather than replacing them. */
    default boolean updatesRows() {
        return false;
    }

    /** Whether {@link #fill} only fills in stored rows, and leaves this run's changes to {@link #follow}. */
    default boolean fillsBeforeFollowing() {
        return false;
    }
}
