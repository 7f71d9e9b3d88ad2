package io.millrace.agent.capture;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;

/**
 * What capture counts.
 *
 * @param changes inserts, updates and deletes read
 * @param rows rows read for loads
 */
public record CaptureMetrics(Meter changes, Meter rows, Counter rowsExpected, Timer steps) {
    public static CaptureMetrics in(MetricRegistry registry) {
        return new CaptureMetrics(
                registry.meter("capture.changes"),
                registry.meter("capture.rows"),
                registry.counter("capture.rows_expected"),
                registry.timer("capture.steps"));
    }
}
