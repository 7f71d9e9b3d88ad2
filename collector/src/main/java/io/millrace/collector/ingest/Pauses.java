package io.millrace.collector.ingest;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;

/** Which sources are paused. It is kept beside their positions, so it holds for every collector and through restarts. */
public final class Pauses {
    private Pauses() {}

    public static String problem(String source) {
        return "Loading of " + source + " is paused, so its changes wait.\nRun millrace resume.";
    }

    public static boolean isPaused(Work work, String source) {
        return !work.session()
                .query(
                        "SELECT 1 FROM " + work.name(Bookkeeping.POSITIONS) + " WHERE source = ? AND paused",
                        row -> 1,
                        source)
                .isEmpty();
    }

    static void requireNone(Work work, String source) {
        if (isPaused(work, source)) {
            throw UserException.relayed(problem(source), false);
        }
    }

    /** Commits. */
    static void set(Work work, String source, boolean paused) {
        String update =
                "UPDATE " + work.name(Bookkeeping.POSITIONS) + " SET paused = ? WHERE source = ? AND paused <> ?";
        if (work.session().update(update, paused, source, paused) > 0) {
            Bookkeeping.event(work, new Table(source, "*"), paused ? "paused" : "resumed", "");
        }
        work.session().commit();
    }
}
