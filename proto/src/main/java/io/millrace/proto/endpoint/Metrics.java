package io.millrace.proto.endpoint;

import com.codahale.metrics.MetricRegistry;
import io.millrace.v1.Metric;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Flattens a registry for the admin services. */
public final class Metrics {
    private static final double NANOS_A_MILLI = 1e6;

    private Metrics() {}

    public static List<Metric> of(MetricRegistry registry) {
        Map<String, Number> values = new TreeMap<>();
        registry.getGauges().forEach((name, gauge) -> values.put(name, (Number) gauge.getValue()));
        registry.getCounters().forEach((name, counter) -> values.put(name, counter.getCount()));
        registry.getMeters().forEach((name, meter) -> {
            values.put(name + ".count", meter.getCount());
            values.put(name + ".per_second", meter.getOneMinuteRate());
        });
        registry.getTimers().forEach((name, timer) -> {
            values.put(name + ".count", timer.getCount());
            values.put(name + ".p50_millis", timer.getSnapshot().getMedian() / NANOS_A_MILLI);
            values.put(name + ".p99_millis", timer.getSnapshot().get99thPercentile() / NANOS_A_MILLI);
        });
        return values.entrySet().stream()
                .map(entry -> Metric.newBuilder()
                        .setName(entry.getKey())
                        .setValue(entry.getValue().doubleValue())
                        .build())
                .toList();
    }
}
