package io.millrace.bench;

/** A full table goes into an empty target, and gets its key. */
final class FirstLoad implements Scenario {
    @Override
    public String name() {
        return "first-load";
    }

    @Override
    public void run(Settings settings) throws Exception {
        long rows = settings.tableRows();
        Race.run("%s: %,d rows".formatted(name(), rows), settings, contender -> {
            contender.source().fill(rows);
            return Trial.of(contender, rows, contender::isLoaded);
        });
    }
}
