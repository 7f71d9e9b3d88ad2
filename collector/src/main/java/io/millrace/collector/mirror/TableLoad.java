package io.millrace.collector.mirror;

/** One pass of a load over one mirror: its sorted changes, a key at a time, then the statements that apply them. */
interface TableLoad {
    void add(Change change);

    void endGroup();

    void apply();
}
