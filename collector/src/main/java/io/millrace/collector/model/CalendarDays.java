package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.Kind;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** A calendar's standard columns, and their values for a day. */
final class CalendarDays {
    private record Field(StoredColumn column, BiConsumer<LocalDate, RowBuffer> writer) {}

    private final List<Field> fields = new ArrayList<>();

    /** A fiscal year is named after the calendar year in which it ends. */
    CalendarDays(String keyName, int fiscalStart) {
        UnaryOperator<LocalDate> fiscal = day -> day.plusMonths((13 - fiscalStart) % 12);
        add(
                keyName,
                Kind.INT64,
                (day, row) -> row.longCell(day.getYear() * 10_000L + day.getMonthValue() * 100L + day.getDayOfMonth()));
        add("date", Kind.DATE, (day, row) -> row.dateCell(day));
        number("year", LocalDate::getYear);
        number("quarter", day -> day.get(IsoFields.QUARTER_OF_YEAR));
        number("month", LocalDate::getMonthValue);
        number("day", LocalDate::getDayOfMonth);
        add(
                "month_name",
                Kind.TEXT,
                (day, row) -> row.textCell(day.getMonth().getDisplayName(TextStyle.FULL, Locale.ENGLISH)));
        add(
                "day_name",
                Kind.TEXT,
                (day, row) -> row.textCell(day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH)));
        number("day_of_week", day -> day.getDayOfWeek().getValue());
        number("day_of_year", LocalDate::getDayOfYear);
        add(
                "is_weekend",
                Kind.BOOLEAN,
                (day, row) -> row.booleanCell(day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0));
        number("iso_year", day -> day.get(IsoFields.WEEK_BASED_YEAR));
        number("iso_week", day -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        number("fiscal_year", day -> fiscal.apply(day).getYear());
        number("fiscal_quarter", day -> fiscal.apply(day).get(IsoFields.QUARTER_OF_YEAR));
    }

    List<StoredColumn> columns() {
        return fields.stream().map(Field::column).toList();
    }

    void write(ModelConfig.Days days, RowSink sink) {
        RowBuffer row = new RowBuffer();
        days.first().datesUntil(days.last().plusDays(1)).forEach(day -> {
            row.clear();
            fields.forEach(field -> field.writer().accept(day, row));
            sink.row(row);
        });
    }

    private void number(String name, ToIntFunction<LocalDate> value) {
        add(name, Kind.INT32, (day, row) -> row.intCell(value.applyAsInt(day)));
    }

    private void add(String name, Kind kind, BiConsumer<LocalDate, RowBuffer> writer) {
        fields.add(new Field(new StoredColumn(name, kind), writer));
    }
}
