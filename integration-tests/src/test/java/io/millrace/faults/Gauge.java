package io.millrace.faults;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** The peak of a size in each quarter of a soak, in megabytes. */
final class Gauge {
    private static final double GROWTH = 1.25;
    private static final double NOISE_MEGABYTES = 16;

    private final String name;
    private final double[] peaks = new double[4];

    Gauge(String name) {
        this.name = name;
    }

    void note(double elapsedShare, double megabytes) {
        int quarter = Math.min(3, (int) (elapsedShare * 4));
        peaks[quarter] = Math.max(peaks[quarter], megabytes);
    }

    /** Whether the last quarter stayed near the third. No service is killed in either. */
    boolean isFlat() {
        return peaks[3] <= peaks[2] * GROWTH + NOISE_MEGABYTES;
    }

    @Override
    public String toString() {
        return name + ", peak MB by quarter: "
                + Arrays.stream(peaks)
                        .mapToObj(peak -> Long.toString(Math.round(peak)))
                        .collect(joining(", "));
    }
}
