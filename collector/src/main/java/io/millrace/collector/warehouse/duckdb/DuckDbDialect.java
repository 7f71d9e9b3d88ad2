package io.millrace.collector.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.collector.warehouse.ScratchTables;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** DuckDB's SQL. */
final class DuckDbDialect extends JdbcDialect {
    /** Starts an UPDATE that the session must run by replacing rows. */
    static final String REPLACING = "/* replacing */ ";

    /** Only these types have equal values that are stored differently. The choice is made when the statement is planned. */
    private static final String DIFFERS = """
            CASE WHEN rtrim(typeof(%1$s), '[]') IN ('FLOAT', 'DOUBLE', 'INTERVAL') \
            THEN CAST(%1$s AS VARCHAR) IS DISTINCT FROM CAST(%2$s AS VARCHAR) \
            ELSE (%1$s) IS DISTINCT FROM (%2$s) END""";

    private final String database;

    /** @param database DuckDB's name for the file, without which a schema of the same name is ambiguous */
    DuckDbDialect(String database) {
        this.database = database;
    }

    String catalog(Table table) {
        return table.schema().equals(ScratchTables.SCHEMA) ? "temp" : database;
    }

    String schema(Table table) {
        return table.schema().equals(ScratchTables.SCHEMA) ? "main" : table.schema();
    }

    @Override
    public String name(Table table) {
        return quote(catalog(table)) + "." + quote(schema(table)) + "." + quote(table.name());
    }

    @Override
    public String type(ColumnType type) {
        return DuckDbTypes.stored(type);
    }

    @Override
    public String carrier(ColumnType type) {
        return CellAppender.carrier(type);
    }

    @Override
    protected String fromCarrier(ColumnType type, String expression) {
        return type.kind() == Kind.INTERVAL
                ? DuckDbTypes.each(type, expression, CellAppender::intervalFromCarrier)
                : super.fromCarrier(type, expression);
    }

    @Override
    public @Nullable Predicate<RowReader> limit(ColumnType type) {
        return DuckDbTypes.limit(type);
    }

    @Override
    public boolean checksCells() {
        return false;
    }

    @Override
    public Set<String> reservedColumns() {
        return Set.of();
    }

    @Override
    public List<String> createIndex(Table table, String name, List<String> columns, boolean unique) {
        return List.of();
    }

    @Override
    public List<String> dropIndex(Table table, String name) {
        return List.of();
    }

    @Override
    public boolean enforcesKeys() {
        return false;
    }

    /** An update in place skips a value that equals the old one, and would keep 0 for -0, or a month for 30 days. */
    @Override
    public String update(Table target, Map<String, String> assignments, String source, String condition) {
        return REPLACING + super.update(target, assignments, source, condition);
    }

    @Override
    public String differs(List<String> left, List<String> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> DIFFERS.formatted(left.get(i), right.get(i)))
                .collect(joining(" OR ", "(", ")"));
    }

    @Override
    public String plusMicros(String timestamp, String micros) {
        return "((" + timestamp + ") + to_microseconds(" + cast(micros, "BIGINT") + "))";
    }

    @Override
    public String same(String left, String right) {
        return "(" + left + ") IS NOT DISTINCT FROM (" + right + ")";
    }

    @Override
    public List<String> createNullSafeIndex(Table table, String name, List<String> columns) {
        return List.of();
    }

    /** TRY gives NULL for a failure, which a test for NULL never gives otherwise. It does not say what the failure was. */
    @Override
    public String screen(
            Table failures,
            String candidates,
            List<String> columns,
            UnaryOperator<String> from,
            List<String> expressions) {
        String reason = expressions.stream()
                .map(expression -> " WHEN TRY(CAST(%s AS VARCHAR) IS NULL) IS NULL THEN %s"
                        .formatted(expression, text("cannot compute " + expression.replace("\n)", ")"))))
                .collect(joining("", "CASE", " END"));
        String joins = from.apply(candidates);
        for (String expression : new LinkedHashSet<>(expressions)) {
            joins = joins.replace(expression, "TRY(" + expression + ")");
        }
        return "INSERT INTO %s SELECT * FROM (SELECT %s, %s AS _m_reason FROM %s) tried WHERE _m_reason IS NOT NULL"
                .formatted(name(failures), list(columns, column -> "_m_a." + quote(column)), reason, joins);
    }

    @Override
    public List<String> expectUpdates(Table table) {
        return List.of();
    }
}
