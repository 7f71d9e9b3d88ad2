package io.millrace.bench;

import java.util.Optional;

/** One thing to measure. */
interface Scenario {
    String name();

    /** Why it cannot run with these settings. */
    default Optional<String> problem(Settings settings) {
        return Optional.empty();
    }

    /**
     * Measures, and prints the figures.
     *
     * @throws Miss if a result is wrong or a limit is passed
     */
    void run(Settings settings) throws Exception;
}
