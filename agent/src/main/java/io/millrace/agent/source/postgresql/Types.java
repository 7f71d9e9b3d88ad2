package io.millrace.agent.source.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The types that a table's columns are made of, and what each becomes. */
final class Types {
    private static final long OID = 26;
    private static final long MONEY = 790;
    private static final long VARCHAR = 1043;
    private static final long FIRST_USER_OID = 16_384;
    private static final int MONEY_DIGITS = 19;
    private static final int MODIFIER_HEADER = 4;

    private record Type(
            long id,
            String schema,
            String name,
            long base,
            int modifier,
            long element,
            byte delimiter,
            @Nullable Labels labels,
            boolean sendsText,
            int moneyScale,
            String spelling) {}

    private final Map<Long, Type> types = new LinkedHashMap<>();

    Types(Connection connection, SqlText sql, long[] ids) {
        Sql.query(connection, sql.query("types"), Types::read, ids).forEach(type -> types.put(type.id(), type));
    }

    /** The types that DDL can change. */
    List<Long> alterable() {
        return types.keySet().stream().filter(id -> id >= FIRST_USER_OID).toList();
    }

    /** Changes when a stored value would be written differently. */
    String spelling() {
        return types.values().stream().map(Type::spelling).collect(joining(";"));
    }

    ValueType resolve(long id, int modifier) {
        return resolve(id, modifier, false);
    }

    private ValueType resolve(long id, int modifier, boolean inArray) {
        Type type = requireNonNull(types.get(id));
        if (type.base() != 0) {
            return resolve(type.base(), modifier >= 0 ? modifier : type.modifier(), inArray);
        }
        String sqlName = SqlText.qualified(type.schema(), type.name());
        if (type.element() != 0 && !inArray) {
            ValueType element = resolve(type.element(), modifier, true);
            return new ValueType(
                    element.type().asArray(),
                    element.binary(),
                    element.money(),
                    element.delimiter(),
                    element.labels(),
                    sqlName);
        }
        Optional<Kind> canonical =
                Arrays.stream(Kind.values()).filter(kind -> kind.typeId() == id).findFirst();
        ColumnType columnType = canonical
                .map(kind -> kind == Kind.DECIMAL ? decimal(modifier) : ColumnType.of(kind))
                .orElseGet(() -> standIn(type));
        boolean binary = canonical.isPresent() || type.sendsText() || type.labels() != null;
        return new ValueType(columnType, binary, id == MONEY, type.delimiter(), type.labels(), sqlName);
    }

    private static ColumnType standIn(Type type) {
        if (type.id() == MONEY) {
            return ColumnType.decimal(MONEY_DIGITS, type.moneyScale());
        }
        if (type.id() == OID) {
            return ColumnType.of(Kind.INT64);
        }
        boolean named = type.schema().equals("pg_catalog") && type.id() != VARCHAR && type.element() == 0;
        return ColumnType.textOf(named ? type.name() : "");
    }

    /** The scale is 11 signed bits, and may be negative or more than the precision. */
    private static ColumnType decimal(int modifier) {
        if (modifier < MODIFIER_HEADER) {
            return ColumnType.decimal(0, 0);
        }
        int precision = (modifier - MODIFIER_HEADER) >>> 16;
        int scale = (modifier - MODIFIER_HEADER) << 21 >> 21;
        return scale < 0
                ? ColumnType.decimal(precision - scale, 0)
                : ColumnType.decimal(Math.max(precision, scale), scale);
    }

    private static Type read(ResultSet row) throws SQLException {
        return new Type(
                row.getLong("oid"),
                row.getString("nspname"),
                row.getString("typname"),
                row.getLong("typbasetype"),
                row.getInt("typtypmod"),
                row.getLong("element"),
                (byte) row.getString("typdelim").charAt(0),
                row.getBoolean("is_enum")
                        ? new Labels(List.of((String[]) row.getArray("labels").getArray()))
                        : null,
                row.getBoolean("sends_text"),
                row.getInt("money_scale"),
                row.getString("spelling"));
    }
}
