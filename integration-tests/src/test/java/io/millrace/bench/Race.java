package io.millrace.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** Puts each contender through the same course, one at a time, taking turns to go first. */
final class Race {
    @FunctionalInterface
    interface Course {
        Figures run(Contender contender) throws Exception;
    }

    private Race() {}

    static void run(String title, Settings settings, Course course) throws Exception {
        Report report = new Report(title);
        List<Callable<Contender>> order = new ArrayList<>(
                List.of(() -> new MillraceContender(settings), () -> new ReplicationContender(settings)));
        for (int run = 0; run < settings.runs; run++) {
            for (Callable<Contender> next : order) {
                try (Contender contender = next.call()) {
                    report.add(contender.name(), course.run(contender));
                }
            }
            Collections.reverse(order);
        }
        report.print();
    }
}
