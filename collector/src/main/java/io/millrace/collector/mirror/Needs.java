package io.millrace.collector.mirror;

import io.millrace.collector.CollectorConfig;

/**
 * What the config asks of a mirror.
 *
 * @param insertTime whether a fact is timed by when its rows were inserted
 * @param watched whether models or rules need to know which of its keys each load changes
 */
public record Needs(
        boolean history,
        boolean insertTime,
        boolean watched,
        CollectorConfig.Deletes deletes,
        CollectorConfig.Merge merge) {
    /** Whether the mirror takes every change, and so equals its source. */
    public boolean isExactCopy() {
        return deletes == CollectorConfig.Deletes.APPLY && merge == CollectorConfig.Merge.UPSERT;
    }
}
