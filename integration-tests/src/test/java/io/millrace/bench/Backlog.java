package io.millrace.bench;

import java.util.Optional;

/** Small transactions pile up while the consumer is stopped. */
final class Backlog implements Scenario {
    @Override
    public String name() {
        return "backlog";
    }

    @Override
    public Optional<String> problem(Settings settings) {
        long changes = changes(settings);
        return changes >= Orders.CHANGES_IN_A_TRANSACTION && changes <= 2 * settings.tableRows()
                ? Optional.empty()
                : Optional.of("Invalid --changes: give from 10 to twice the rows, since no row may change twice.");
    }

    @Override
    public void run(Settings settings) throws Exception {
        long rows = settings.tableRows();
        long transactions = changes(settings) / Orders.CHANGES_IN_A_TRANSACTION;
        long changes = transactions * Orders.CHANGES_IN_A_TRANSACTION;
        String title =
                "%s: %,d changes in %,d transactions, on %,d rows".formatted(name(), changes, transactions, rows);
        Race.run(title, settings, contender -> {
            Orders source = contender.source();
            double plain = microsecondsWithoutCapture(rows, transactions);
            source.fill(rows);
            contender.start();
            contender.await(contender::isLoaded);
            contender.stop();
            contender.settle();
            double captured = source.trade(rows, transactions);
            long newest = Orders.newestAfter(rows, transactions);
            return Trial.of(contender, changes, () -> contender.target().has(newest))
                    .with(Figure.WRITE, captured)
                    .with(Figure.ADDED_TO_WRITE, captured - plain);
        });
    }

    private static long changes(Settings settings) {
        return settings.changes.orElse(settings.tableRows() / 2);
    }

    /** Measured just before each trial, since a machine's speed drifts. */
    private static double microsecondsWithoutCapture(long rows, long transactions) throws InterruptedException {
        try (Server server = new Server()) {
            Orders orders = Orders.source(server);
            orders.fill(rows);
            orders.settle();
            return orders.trade(rows, transactions);
        }
    }
}
