package io.millrace.collector.warehouse;

import static java.util.stream.Collectors.joining;

import io.millrace.proto.Micros;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.ColumnType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The forms that engines close to PostgreSQL share.
 *
 * <p>Where an engine's bulk interface cannot take a type, values travel in a <em>carrier</em> type to a scratch table,
 * and the engine converts them from there.
 */
public abstract class JdbcDialect implements Dialect {
    private static final Instant YEAR_ONE = Instant.parse("0001-01-01T00:00:00Z");
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4, 9, SignStyle.NORMAL)
            .appendPattern("-MM-dd HH:mm:ss.SSSSSS")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** A query with the columns of {@code select} and no rows. */
    public static String withoutRows(String select) {
        return "SELECT * FROM (" + select + "\n) AS s LIMIT 0";
    }

    /** The type in which the bulk interface takes these values. */
    public abstract String carrier(ColumnType type);

    /** Converts an expression from its {@link #carrier} to its {@link #type}. */
    protected String fromCarrier(ColumnType type, String expression) {
        return cast(expression, type(type));
    }

    public final boolean needsCarrier(List<StoredColumn> columns) {
        return columns.stream().anyMatch(column -> !carrier(column.type()).equals(type(column.type())));
    }

    /** A query that has the columns in their carrier types. */
    public final String selectCarriers(List<StoredColumn> columns) {
        return "SELECT "
                + list(columns, column -> cast("NULL", carrier(column.type())) + " AS " + quote(column.name()));
    }

    /** Adds the rows of a table made from {@link #selectCarriers} to their target. */
    public final String insertCarried(Table target, List<StoredColumn> columns, Table carried) {
        String values = list(columns, column -> fromCarrier(column.type(), quote(column.name())));
        return "INSERT INTO %s (%s) SELECT %s FROM %s".formatted(name(target), names(columns), values, name(carried));
    }

    /** A query of a whole table, with each column's quoted name passed through {@code form}. */
    public final String select(Table table, List<StoredColumn> columns, BiFunction<ColumnType, String, String> form) {
        return "SELECT " + list(columns, column -> form.apply(column.type(), quote(column.name()))) + " FROM "
                + name(table);
    }

    public final String names(List<StoredColumn> columns) {
        return list(columns, column -> quote(column.name()));
    }

    @Override
    public final String quote(String name) {
        return Sql.quote(name);
    }

    @Override
    public final String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    @Override
    public final String createTableLike(Table table, String select) {
        return "CREATE TABLE " + name(table) + " AS " + withoutRows(select);
    }

    @Override
    public final String changeType(Table table, String column, String type, boolean keep) {
        return "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
                .formatted(name(table), quote(column), type, cast(keep ? quote(column) : "NULL", type));
    }

    @Override
    public String update(Table target, Map<String, String> assignments, String source, String condition) {
        String changes = list(assignments.entrySet(), each -> quote(each.getKey()) + " = " + each.getValue());
        return "UPDATE %s AS t SET %s FROM %s AS s WHERE %s".formatted(name(target), changes, source, condition);
    }

    @Override
    public final String delete(Table target, String source, String condition) {
        return "DELETE FROM %s AS t USING %s AS s WHERE %s".formatted(name(target), source, condition);
    }

    @Override
    public final String timestamp(Instant instant) {
        // Engines disagree on how to write an era.
        return instant.isBefore(YEAR_ONE)
                ? plusMicros(timestamp(Instant.EPOCH), Long.toString(Micros.of(instant)))
                : "TIMESTAMPTZ '" + TIMESTAMP.format(instant) + "+00'";
    }

    /** A change of clocks can repeat the next midnight, or skip the day's last hour. Each makes one candidate late. */
    @Override
    public final String endOfDay(String date) {
        String midnight = cast(date, "TIMESTAMP") + " + INTERVAL '1 day'";
        String step = " - INTERVAL '1 microsecond'";
        return "LEAST(" + cast(midnight, "TIMESTAMPTZ") + step + ", " + cast(midnight + step, "TIMESTAMPTZ") + ")";
    }

    public static String cast(String expression, String type) {
        return "CAST(" + expression + " AS " + type + ")";
    }

    protected static <T> String list(Collection<T> items, Function<T, String> form) {
        return items.stream().map(form).collect(joining(", "));
    }
}
