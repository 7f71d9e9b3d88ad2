package io.millrace.installer.config;

import io.millrace.collector.ModelConfig;
import io.millrace.installer.yaml.Setting;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.MonthDay;
import java.util.Arrays;
import java.util.List;

/** Reads a calendar's settings. */
final class Dates {
    private static final String RANGE_FIX =
            "Write the first and last day or year, as in [2020-01-01, 2030-12-31] or [2020, 2030].";

    private Dates() {}

    /** A month's number, or its English name. */
    static int month(Setting setting) {
        String text = setting.text();
        return Arrays.stream(Month.values())
                .filter(month -> text.matches("0?" + month.getValue()) || text.equalsIgnoreCase(month.name()))
                .findFirst()
                .orElseThrow(() -> setting.invalid("it is not a month", "Write a number from 1 to 12."))
                .getValue();
    }

    static ModelConfig.Days range(Setting setting) {
        List<Setting> ends = setting.items();
        if (ends.size() != 2) {
            throw setting.invalid("it does not have two ends", RANGE_FIX);
        }
        ModelConfig.Days days =
                new ModelConfig.Days(day(ends.get(0), MonthDay.of(1, 1)), day(ends.get(1), MonthDay.of(12, 31)));
        if (days.last().isBefore(days.first())) {
            throw setting.invalid("it ends before it begins", RANGE_FIX);
        }
        return days;
    }

    private static LocalDate day(Setting setting, MonthDay ofWholeYear) {
        String text = setting.text();
        if (!text.matches("(?!0000)\\d{4}(-\\d\\d-\\d\\d)?")) {
            throw setting.invalid(text + " is neither a day nor a year", RANGE_FIX);
        }
        try {
            return text.contains("-") ? LocalDate.parse(text) : ofWholeYear.atYear(Integer.parseInt(text));
        } catch (DateTimeException e) {
            throw setting.invalid("there is no day " + text, RANGE_FIX);
        }
    }
}
