package io.millrace.collector;

import io.millrace.proto.jdbc.Login;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/**
 * What {@code collector.yaml} says about the warehouse, checked and with its defaults filled in.
 *
 * @param schema where models live
 * @param timezone for days, and for times without a zone
 * @param mirrors in the order written
 * @param scratchFolder for sorting loads that do not fit in memory; it is created if missing, and holds nothing lasting
 */
public record CollectorConfig(
        Login warehouse,
        String schema,
        ZoneId timezone,
        List<MirrorRule> mirrors,
        List<ModelConfig> models,
        Path scratchFolder) {
    /**
     * One entry of {@code mirrors}.
     *
     * @param pattern {@code source.table}, which may hold {@code *}
     * @param origin where it was written, such as "collector.yaml line 7"
     */
    public record MirrorRule(String pattern, boolean history, String origin) {}
}
