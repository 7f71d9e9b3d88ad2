package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;

/** A model whose inputs are known. It plans statements for a set of affected keys; a rebuild is that plan for all. */
interface Model {
    ModelConfig config();

    /** A query with the model table's columns. */
    String template();

    /** What the stored rows depend on, beside the data. If it changes, they are no longer this model's rows. */
    String definition();

    /** Brings the table up to date with a load. */
    void follow(Run run);

    /** Brings the table up to date with all that the warehouse holds, keeping its surrogate keys. */
    void recompute(Run run);
}
