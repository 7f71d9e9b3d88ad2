package io.millrace.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** What a type 2 dimension and a fact cost: against their size, against the usual way, and against mirrors alone. */
final class Star implements Scenario {
    private static final int SMALL_LOAD_TRADES = 100;
    private static final int SMALL_LOADS = 21;

    @Override
    public String name() {
        return "star";
    }

    @Override
    public Optional<String> problem(Settings settings) {
        return facts(settings) >= 1_000_000
                        && trades(settings) > 0
                        && trades(settings) * (settings.runs + 1) * 8 < facts(settings)
                ? Optional.empty()
                : Optional.of(
                        "Invalid --rows or --changes: the star needs 1000000 rows or more, and fewer changes in all than rows.");
    }

    @Override
    public void run(Settings settings) throws Exception {
        long facts = facts(settings);
        long changes = trades(settings) * Shop.CHANGES_IN_A_TRADE;
        System.out.printf("%n%s: %,d members and %,d facts%n", name(), facts / 10, facts);
        double tenth;
        try (Shop shop = new Shop(settings, facts / 10)) {
            shop.addStar();
            shop.settle();
            tenth = smallLoad(shop, settings);
            shop.check();
        }
        try (Shop shop = new Shop(settings, facts)) {
            shop.settle();
            double mirrors = changes / backlog(shop, settings);
            System.out.printf("  building both models from the mirrors: %.0f s%n", shop.addStar());
            shop.settle();
            double star = changes / backlog(shop, settings);
            System.out.printf(
                    "  a backlog of %,d changes: %,.0f a second into the star, %,.0f into mirrors alone: %.2f of the rate%n",
                    changes, star, mirrors, star / mirrors);
            double full = smallLoad(shop, settings);
            System.out.printf(
                    "  a load of 1,000 changes: %.0f ms, and %.0f ms on tables a tenth the size: %.2f times as long%n",
                    full * 1e3, tenth * 1e3, full / tenth);
            shop.check();
            double usual = median(settings.runs, shop::loadTheUsualWay);
            System.out.printf("  the usual way: %.2f s, %.0f times as long%n  checksums agree%n", usual, usual / full);
        }
    }

    /** A short one comes first, so that the services are past their start-up. */
    private static double backlog(Shop shop, Settings settings) throws Exception {
        shop.drain(trades(settings) / 5 + 1);
        return median(settings.runs, () -> shop.drain(trades(settings)));
    }

    private static double smallLoad(Shop shop, Settings settings) throws Exception {
        shop.load(trades(settings) / 5 + 1);
        return median(SMALL_LOADS, () -> shop.load(SMALL_LOAD_TRADES));
    }

    private static double median(int count, Callable<Double> trial) throws Exception {
        List<Double> seconds = new ArrayList<>();
        while (seconds.size() < count) {
            seconds.add(trial.call());
        }
        return Quantiles.median().compute(seconds);
    }

    private static long facts(Settings settings) {
        return settings.rows.orElse(10_000_000L);
    }

    private static long trades(Settings settings) {
        return settings.changes.orElse(facts(settings) / 50) / Shop.CHANGES_IN_A_TRADE;
    }
}
