package io.millrace.collector.warehouse.postgresql;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.collector.warehouse.Limits;
import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL. */
final class PostgresDialect extends JdbcDialect {
    private static final int FIRST_WITH_INFINITE_INTERVALS = 17;

    private final int version;

    PostgresDialect(int version) {
        this.version = version;
    }

    @Override
    public String name(Table table) {
        return (table.schema().equals(ScratchTables.SCHEMA) ? "pg_temp" : quote(table.schema())) + "."
                + quote(table.name());
    }

    @Override
    public String type(ColumnType type) {
        return PostgresTypes.stored(type);
    }

    @Override
    public String carrier(ColumnType type) {
        return PostgresTypes.carrier(type);
    }

    @Override
    public @Nullable Predicate<RowReader> limit(ColumnType type) {
        if (type.kind() != Kind.INTERVAL || version >= FIRST_WITH_INFINITE_INTERVALS) {
            return null;
        }
        return type.array() ? Limits.everyElement(Limits::isFiniteInterval) : Limits::isFiniteInterval;
    }

    @Override
    public boolean checksCells() {
        return true;
    }

    @Override
    public Set<String> reservedColumns() {
        return Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
    }

    @Override
    public List<String> createIndex(Table table, String name, List<String> columns, boolean unique) {
        return List.of("CREATE %sINDEX IF NOT EXISTS %s ON %s (%s)"
                .formatted(unique ? "UNIQUE " : "", quote(name), name(table), list(columns, this::quote)));
    }

    @Override
    public List<String> dropIndex(Table table, String name) {
        return List.of("DROP INDEX IF EXISTS " + name(new Table(table.schema(), name)));
    }

    @Override
    public boolean enforcesKeys() {
        return true;
    }

    /** Compares stored bytes. The operator form, {@code *<>}, would be taken apart into a comparison of each pair. */
    @Override
    public String differs(List<String> left, List<String> right) {
        return "record_image_ne(ROW(%s), ROW(%s))".formatted(String.join(", ", left), String.join(", ", right));
    }

    /** An interval is multiplied in floating point, which would round a count of microseconds beyond 285 years. */
    @Override
    public String plusMicros(String timestamp, String micros) {
        String count = cast(micros, "bigint");
        return "((%s) + (%s / 1000000 * INTERVAL '1 second' + mod(%s, 1000000) * INTERVAL '1 microsecond'))"
                .formatted(timestamp, count, count);
    }

    /** IS NOT DISTINCT FROM can use neither an index nor a hash. Arrays compare their NULLs as equal, and can use both. */
    @Override
    public String same(String left, String right) {
        return "ARRAY[" + left + "] = ARRAY[" + right + "]";
    }

    @Override
    public List<String> createNullSafeIndex(Table table, String name, List<String> columns) {
        return List.of("CREATE INDEX IF NOT EXISTS %s ON %s (%s)"
                .formatted(quote(name), name(table), list(columns, column -> "(ARRAY[" + quote(column) + "])")));
    }

    /** The inner block writes nothing, so it takes no subtransaction id. */
    @Override
    public String screen(
            Table failures,
            String candidates,
            List<String> columns,
            UnaryOperator<String> from,
            List<String> expressions) {
        String one = "(SELECT " + list(columns, column -> "_m_row." + quote(column) + " AS " + quote(column)) + ")";
        return "DO "
                + text("""
                #variable_conflict use_column
                DECLARE
                    _m_row record;
                BEGIN
                    FOR _m_row IN SELECT * FROM %s LOOP
                        BEGIN
                            PERFORM %s FROM %s;
                        EXCEPTION WHEN data_exception OR cardinality_violation OR raise_exception THEN
                            INSERT INTO %s VALUES (%s, SQLERRM);
                        END;
                    END LOOP;
                END""".formatted(
                                candidates,
                                String.join(", ", expressions),
                                from.apply(one),
                                name(failures),
                                list(columns, column -> "_m_row." + quote(column))));
    }

    /** With room on its page, a row is updated there, and no index is written. */
    @Override
    public List<String> expectUpdates(Table table) {
        return List.of("ALTER TABLE " + name(table) + " SET (fillfactor = 85)");
    }
}
