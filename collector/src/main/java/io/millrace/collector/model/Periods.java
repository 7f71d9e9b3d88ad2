package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Added;
import io.millrace.collector.warehouse.Stage;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The periods of a balance or a snapshot. */
record Periods(ModelConfig.Period length) {
    static final String START = "period_start";

    String name() {
        return length.name().toLowerCase(Locale.ROOT);
    }

    /**
     * SQL for the first day of the period that a date or timestamp is in. It fails, so that the row is quarantined, for
     * a placeholder such as 9999-12-31, which would add centuries of rows to every group.
     */
    String startOf(String time) {
        return """
                CASE WHEN %1$s < DATE '1900-01-01' OR %1$s > DATE '2199-12-31'
                     THEN CAST('outside the years 1900 to 2199: ' || CAST(%1$s AS VARCHAR) AS DATE)
                     ELSE CAST(date_trunc('%2$s', CAST(%1$s AS TIMESTAMP)) AS DATE) END""".formatted("CAST(" + time + " AS DATE)", name());
    }

    LocalDate startOf(LocalDate day) {
        return switch (length) {
            case DAY -> day;
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case MONTH -> day.withDayOfMonth(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR -> day.withDayOfYear(1);
        };
    }

    LocalDate after(LocalDate start) {
        return switch (length) {
            case DAY -> start.plusDays(1);
            case WEEK -> start.plusWeeks(1);
            case MONTH -> start.plusMonths(1);
            case QUARTER -> start.plusMonths(3);
            case YEAR -> start.plusYears(1);
        };
    }

    /** The periods from the one that holds {@code first} until before {@code end}: each one's start, and last instant. */
    String list(Run run, LocalDate first, LocalDate end, ZoneId zone) {
        Stage periods = run.stage(List.of(new StoredColumn("_m_period", Kind.DATE), Added.AT));
        RowBuffer row = new RowBuffer();
        for (LocalDate start = startOf(first); start.isBefore(end); start = after(start)) {
            periods.row(row.clear()
                    .dateCell(start)
                    .timeCell(Micros.of(after(start).atStartOfDay(zone).toInstant()) - 1));
        }
        return periods.sql();
    }

    /** The one date that a query gives, unless it is NULL. */
    static Optional<LocalDate> date(Work work, String select) {
        String text = "SELECT CAST((" + select + ") AS " + work.dialect().type(ColumnType.of(Kind.TEXT)) + ")";
        return work.session()
                .query(text, row -> Optional.ofNullable(row.getString(1)))
                .get(0)
                .map(LocalDate::parse);
    }

    static String sql(LocalDate day) {
        return "DATE '" + day + "'";
    }
}
