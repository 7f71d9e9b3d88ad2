package io.millrace.collector.model;

import io.millrace.collector.warehouse.Work;
import java.util.List;
import java.util.Locale;

/** Checks expressions that say when something happened. */
final class Times {
    private Times() {}

    /** Whether an expression is a date, as opposed to a timestamp. Any other type is refused. */
    static boolean isDate(Work work, Subject subject, String written, String sql, String from) {
        String type = List.copyOf(work.types("SELECT " + sql + " AS happened FROM " + from)
                        .values())
                .get(0)
                .toLowerCase(Locale.ROOT);
        if (!type.equals("date") && !type.matches("timestamp[^\\]]*")) {
            throw subject.invalid(
                    "at: " + written + " is " + type + ", not a date or a timestamp",
                    "Name another column, or cast this one.");
        }
        return type.equals("date");
    }

    /** A date expression, but NULL outside the years 1 to 9999, and so for the infinities too. */
    static String ordinary(String date) {
        return "CASE WHEN %1$s BETWEEN DATE '0001-01-01' AND DATE '9999-12-31' THEN %1$s END".formatted(date);
    }
}
