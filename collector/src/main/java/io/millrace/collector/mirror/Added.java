package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.proto.shape.Kind;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The columns that Millrace adds to mirrors, histories and their stages. */
public final class Added {
    public static final StoredColumn CHANGED_AT = new StoredColumn("_changed_at", Kind.TIMESTAMPTZ);
    public static final StoredColumn LOADED_AT = new StoredColumn("_loaded_at", Kind.TIMESTAMPTZ);
    public static final StoredColumn INSERTED_AT = new StoredColumn("_inserted_at", Kind.TIMESTAMPTZ);
    public static final StoredColumn DELETED_AT = new StoredColumn("_deleted_at", Kind.TIMESTAMPTZ);

    /** In a bag: tells equal rows apart, and finds them. */
    public static final StoredColumn ROW_ID = new StoredColumn("_row_id", Kind.INT64);

    public static final StoredColumn ROW_HASH = new StoredColumn("_row_hash", Kind.UUID);

    public static final StoredColumn VALID_FROM = new StoredColumn("valid_from", Kind.TIMESTAMPTZ);
    public static final StoredColumn VALID_TO = new StoredColumn("valid_to", Kind.TIMESTAMPTZ);
    public static final StoredColumn IS_CURRENT = new StoredColumn("is_current", Kind.BOOLEAN);
    public static final Instant BEGINNING = Instant.parse("1900-01-01T00:00:00Z");
    public static final Instant END = Instant.parse("9999-12-31T00:00:00Z");

    /** Stages only: when a version began, or the earliest time at which a key changed. */
    public static final StoredColumn AT = new StoredColumn("_m_at", Kind.TIMESTAMPTZ);

    /** When the key's next version began, if that is in the same load. */
    static final StoredColumn UNTIL = new StoredColumn("_m_until", Kind.TIMESTAMPTZ);

    /** Counts a key's versions within a load, from 1. */
    static final StoredColumn NUMBER = new StoredColumn("_m_number", Kind.INT64);

    static final StoredColumn GONE = new StoredColumn("_m_gone", Kind.BOOLEAN);

    /** Whether the row is known to differ from the one before it, so that they need no comparing. */
    static final StoredColumn SURE = new StoredColumn("_m_sure", Kind.BOOLEAN);

    /** Whether the version is real only if the mirror does not have its key; see {@link DeferredOrder}. */
    static final StoredColumn IN_DOUBT = new StoredColumn("_m_in_doubt", Kind.BOOLEAN);

    /** Whether the row is known to have been inserted within the load. */
    static final StoredColumn BORN = new StoredColumn("_m_born", Kind.BOOLEAN);

    private Added() {}

    /** Names that no source column may have in a mirror. */
    static Set<String> reserved(Dialect dialect) {
        Set<String> names = new HashSet<>(dialect.reservedColumns());
        Stream.of(
                        CHANGED_AT,
                        LOADED_AT,
                        INSERTED_AT,
                        DELETED_AT,
                        ROW_ID,
                        ROW_HASH,
                        AT,
                        UNTIL,
                        NUMBER,
                        GONE,
                        SURE,
                        IN_DOUBT,
                        BORN)
                .forEach(column -> names.add(column.name()));
        return names;
    }

    static List<StoredColumn> validity() {
        return List.of(VALID_FROM, VALID_TO, IS_CURRENT);
    }

    public static List<StoredColumn> after(List<StoredColumn> columns, List<StoredColumn> added) {
        return Stream.concat(columns.stream(), added.stream()).toList();
    }
}
