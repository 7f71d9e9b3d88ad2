package io.millrace.collector;

import io.millrace.proto.jdbc.Login;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code collector.yaml} says about the warehouse, checked and with its defaults filled in.
 *
 * @param schema where models live
 * @param readers roles that may read the models
 * @param timezone for days, periods, and times without a zone
 * @param mirrors in the order written
 * @param rules in the order written
 * @param scratchFolder for sorting loads that do not fit in memory; it is created if missing, and holds nothing lasting
 */
public record CollectorConfig(
        Login warehouse,
        String schema,
        List<String> readers,
        ZoneId timezone,
        List<MirrorRule> mirrors,
        List<Rule> rules,
        List<ModelConfig> models,
        Path scratchFolder) {
    /** What a delete in the source does to a mirror. */
    public enum Deletes {
        APPLY,
        FLAG,
        IGNORE
    }

    /** Which inserts and updates reach a mirror after its first load. */
    public enum Merge {
        UPSERT,
        INSERT_ONLY,
        UPDATE_ONLY
    }

    /**
     * One entry of {@code mirrors}. A setting that it leaves null comes from another entry, or is the default.
     *
     * @param pattern {@code source.table}, which may hold {@code *}
     * @param origin where it was written, such as "collector.yaml line 7"
     */
    public record MirrorRule(
            String pattern,
            @Nullable Boolean history,
            @Nullable Deletes deletes,
            @Nullable Merge merge,
            String origin) {}

    /**
     * One check under {@code rules}.
     *
     * @param check a condition on one row of the table; as in SQL's CHECK, only false breaks it
     * @param quarantine whether a row that breaks it is kept out of models, or only reported
     */
    public record Rule(String pattern, String name, String check, boolean quarantine, String origin) {}
}
