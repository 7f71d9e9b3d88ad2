package io.millrace.collector.warehouse.postgresql;

import io.millrace.collector.warehouse.JdbcDialect;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.Set;
import java.util.UUID;

/** Which PostgreSQL type holds each column type, and how its values come and go as cells. */
final class PostgresTypes {
    /** Built-in types whose text reads back as itself, whatever the catalog and the locale. */
    private static final Set<String> NATIVE = Set.of(
            "bpchar",
            "varbit",
            "xml",
            "timetz",
            "pg_lsn",
            "inet",
            "cidr",
            "macaddr",
            "macaddr8",
            "tsvector",
            "tsquery",
            "point",
            "line",
            "lseg",
            "box",
            "path",
            "polygon",
            "circle",
            "int4range",
            "int8range",
            "numrange",
            "daterange",
            "tsrange",
            "tstzrange",
            "int4multirange",
            "int8multirange",
            "nummultirange",
            "datemultirange",
            "tsmultirange",
            "tstzmultirange");

    /** A cast to text adds a mask to the first, and takes the padding from the second. */
    private static final Set<String> ALTERED_BY_CAST = Set.of("inet", "bpchar");

    private PostgresTypes() {}

    static String stored(ColumnType type) {
        // Without a length, bit means one bit.
        String name = type.nativeName().equals("bit") ? "varbit" : type.nativeName();
        return type.kind() == Kind.TEXT && NATIVE.contains(name) ? name + brackets(type) : plain(type);
    }

    /** The type whose binary form is the cell's. A padded string has that of text, but an array names its elements' type. */
    static String carrier(ColumnType type) {
        return stored(type).equals("bpchar") ? "bpchar" : plain(type);
    }

    /** A stored column as its {@link #carrier}. */
    static String toCarrier(ColumnType type, String column) {
        boolean printed = ALTERED_BY_CAST.contains(stored(type.element()))
                && !carrier(type).equals(stored(type));
        String value = printed ? "CASE WHEN " + column + " IS NOT NULL THEN concat(" + column + ") END" : column;
        return JdbcDialect.cast(value, carrier(type));
    }

    private static String plain(ColumnType type) {
        String element = switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INT16 -> "smallint";
            case INT32 -> "integer";
            case INT64 -> "bigint";
            case FLOAT32 -> "real";
            case FLOAT64 -> "double precision";
            case DECIMAL -> "numeric";
            case TEXT -> "text";
            case BYTES -> "bytea";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            case TIMESTAMPTZ -> "timestamptz";
            case INTERVAL -> "interval";
            case UUID -> "uuid";
            case JSON -> "json";
            case JSONB -> "jsonb";
        };
        return element + brackets(type);
    }

    private static String brackets(ColumnType type) {
        return type.array() ? "[]" : "";
    }
}
