package io.millrace.bench;

import java.time.Instant;

/** One huge transaction passes through a running agent, whose memory must not follow its size. */
final class BigTransaction implements Scenario {
    private static final int MOST_MEGABYTES = 256;

    @Override
    public String name() {
        return "big-transaction";
    }

    @Override
    public void run(Settings settings) throws Exception {
        long rows = settings.rows.orElse(10_000_000L);
        Report report = new Report("%s: %,d rows, timed from the commit".formatted(name(), rows));
        Figures figures;
        try (Contender millrace = new MillraceContender(settings)) {
            millrace.start();
            millrace.await(millrace::isLoaded);
            millrace.source().fill(rows);
            Instant committed = Instant.now();
            Trial.awaitEndedProcesses();
            figures = Trial.since(
                    committed, millrace, rows, () -> millrace.target().has(rows));
            report.add(millrace.name(), figures);
        }
        report.print();
        double peak = figures.find(Figure.AGENT_MEMORY)
                .orElseThrow(() -> new IllegalStateException("Cannot measure memory without Linux's /proc."));
        if (peak > MOST_MEGABYTES) {
            throw new Miss("The agent took %.0f MB, over its limit of %d MB.".formatted(peak, MOST_MEGABYTES));
        }
    }
}
