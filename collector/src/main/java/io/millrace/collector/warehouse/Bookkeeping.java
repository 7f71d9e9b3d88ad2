package io.millrace.collector.warehouse;

import static java.util.stream.Collectors.joining;

import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.proto.shape.Kind;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Millrace's own tables, in the schema {@code millrace}. */
public final class Bookkeeping {
    public static final String SCHEMA = "millrace";
    public static final Table POSITIONS = new Table(SCHEMA, "positions");
    public static final Table SPOOL = new Table(SCHEMA, "spool");
    public static final Table STOPS = new Table(SCHEMA, "stops");
    public static final Table PARKED = new Table(SCHEMA, "parked");
    public static final Table SEQUENCE_MASTER = new Table(SCHEMA, "sequence_master");
    public static final Table MIRRORS = new Table(SCHEMA, "mirrors");
    public static final Table COLUMN_MAP = new Table(SCHEMA, "column_map");
    public static final Table MISFITS = new Table(SCHEMA, "misfits");
    public static final Table EVENTS = new Table(SCHEMA, "events");
    public static final Table MODELS = new Table(SCHEMA, "models");
    public static final Table MODEL_PARTS = new Table(SCHEMA, "model_parts");
    public static final Table REJECTS = new Table(SCHEMA, "rejects");
    public static final Table WARNINGS = new Table(SCHEMA, "warnings");
    public static final Table LOADS = new Table(SCHEMA, "loads");
    public static final Table LOAD_TABLES = new Table(SCHEMA, "load_tables");

    private static final Table FORMAT = new Table(SCHEMA, "format");
    private static final int VERSION = 1;

    /** Its tables are named without their catalog, so that a DuckDB file can be renamed. */
    private static final String FRESHNESS = """
            CREATE VIEW %s AS
            SELECT m.source AS table_schema, m.mirror AS table_name, m.state,
                CASE WHEN m.state = 'current' THEN p.source_time END AS current_as_of
            FROM (
                SELECT m.source, m.mirror, CASE WHEN EXISTS (
                    SELECT 1 FROM millrace.stops s WHERE s.source = m.source AND s.source_table =
                        CASE WHEN m.in_default_schema THEN m.source_table ELSE m.source_schema || '.' || m.source_table END)
                    THEN 'stopped' ELSE lower(m.state) END AS state
                FROM millrace.mirrors m) m
            JOIN millrace.positions p ON p.source = m.source
            UNION ALL
            SELECT m.table_schema, m.table_name, CASE WHEN m.problem = '' THEN 'current' ELSE 'stopped' END,
                   CASE WHEN m.problem = '' THEN (
                       SELECT min(p.source_time) FROM millrace.model_parts d JOIN millrace.positions p ON p.source = d.part
                       WHERE d.sort = 'SOURCE' AND d.table_schema = m.table_schema AND d.table_name = m.table_name) END
            FROM millrace.models m WHERE m.table_schema <> 'millrace'
            """;

    private static final Logger LOG = System.getLogger(Bookkeeping.class.getName());

    private Bookkeeping() {}

    /**
     * Whether the tables are there.
     *
     * @throws UserException if a later release made them
     */
    public static boolean exists(Work work) {
        if (!work.exists(FORMAT)) {
            return false;
        }
        int version = work.session()
                .query("SELECT max(version) FROM " + work.name(FORMAT), row -> row.getInt(1))
                .get(0);
        if (version > VERSION) {
            throw new UserException(
                    "Cannot use this warehouse: its format is " + version + ", and this release knows " + VERSION + ".",
                    "Upgrade Millrace.");
        }
        return true;
    }

    /** Creates the tables if they are missing, and commits. */
    public static synchronized void ensure(Work work) {
        if (!exists(work)) {
            create(
                    work,
                    POSITIONS,
                    "source TEXT, epoch INT64, durable_batch INT64, token INT64, applied_batch INT64, source_time TIMESTAMPTZ, paused BOOLEAN",
                    "source");
            create(work, SPOOL, "source TEXT, batch INT64, content BYTES", "source", "batch");
            create(
                    work,
                    STOPS,
                    "source TEXT, source_table TEXT, stream_id INT32, parked BOOLEAN, problem TEXT",
                    "source",
                    "stream_id",
                    "parked");
            create(
                    work,
                    PARKED,
                    "source TEXT, stream_id INT32, number INT64, opens BOOLEAN, content BYTES",
                    "source",
                    "stream_id",
                    "number");
            create(work, SEQUENCE_MASTER, "sequence_nm TEXT, sequence_num INT64", "sequence_nm");
            create(work, MIRRORS, """
                    source TEXT, mirror TEXT, number INT32, history TEXT, source_schema TEXT, source_table TEXT,
                    in_default_schema BOOLEAN, stream_id INT32, lineage INT64, key_deferred BOOLEAN, state TEXT, detail TEXT,
                    loaded BOOLEAN, indexed BOOLEAN, recording BOOLEAN, has_insert_time BOOLEAN, has_misfits BOOLEAN, last_row_id INT64,
                    has_delete_time BOOLEAN, recorded_since INT64
                    """, "source", "mirror");
            create(work, COLUMN_MAP, """
                    source TEXT, mirror TEXT, mirror_column TEXT, history_column TEXT, source_column TEXT, source_id INT32,
                    place INT32, key_place INT32, dropped BOOLEAN, kind TEXT, digits INT32, decimals INT32, native_type TEXT,
                    is_array BOOLEAN
                    """, "source", "mirror", "mirror_column");
            create(work, MISFITS, """
                    source TEXT, mirror TEXT, row_key TEXT, column_name TEXT, original TEXT, changed_at TIMESTAMPTZ,
                    is_current BOOLEAN, row_hash UUID, checksum INT64
                    """);
            work.run(
                    work.dialect().createIndex(MISFITS, "misfits_row", List.of("source", "mirror", "row_hash"), false));
            create(work, EVENTS, "happened_at TIMESTAMPTZ, source TEXT, table_name TEXT, kind TEXT, detail TEXT");
            create(
                    work,
                    MODELS,
                    "table_schema TEXT, table_name TEXT, model TEXT, problem TEXT, invalid BOOLEAN",
                    "table_schema",
                    "table_name");
            create(work, MODEL_PARTS, "table_schema TEXT, table_name TEXT, sort TEXT, part TEXT, definition TEXT");
            for (Table list : List.of(REJECTS, WARNINGS)) {
                create(
                        work,
                        list,
                        "table_schema TEXT, table_name TEXT, row_key TEXT, model TEXT, rule TEXT, reason TEXT, found_at TIMESTAMPTZ");
                work.run(work.dialect()
                        .createIndex(
                                list,
                                list.name() + "_row",
                                List.of("table_schema", "table_name", "model", "row_key"),
                                false));
            }
            create(work, LOADS, """
                    load_id INT64, source TEXT, started_at TIMESTAMPTZ, ended_at TIMESTAMPTZ, source_time TIMESTAMPTZ,
                    first_batch INT64, last_batch INT64
                    """, "load_id", "source");
            create(
                    work,
                    LOAD_TABLES,
                    "load_id INT64, table_schema TEXT, table_name TEXT, inserted INT64, updated INT64, deleted INT64");
            work.run(work.dialect().createIndex(LOAD_TABLES, "load_tables_load", List.of("load_id"), false));
            work.run(FRESHNESS.formatted(work.name(new Table(SCHEMA, "freshness"))));
            create(work, FORMAT, "version INT32");
            insert(work, FORMAT, VERSION);
        }
        work.session().commit();
    }

    /** Adds a row, given all its values in order. */
    public static void insert(Work work, Table table, @Nullable Object... values) {
        String marks = String.join(", ", Collections.nCopies(values.length, "?"));
        work.session().update("INSERT INTO " + work.name(table) + " VALUES (" + marks + ")", values);
    }

    /** Records something that happened to a mirror or a model. */
    public static void event(Work work, Table table, String kind, String detail) {
        LOG.log(
                kind.equals("reload") || kind.equals("stopped") ? Level.WARNING : Level.INFO,
                table + ": " + kind + (detail.isEmpty() ? "" : ": " + detail));
        insert(work, EVENTS, time(Micros.now()), table.schema(), table.name(), kind, detail);
    }

    /** The source time that all of these sources are loaded up to, or 0. */
    public static long sourceTime(Work work, Set<String> sources) {
        String names = sources.stream().map(work.dialect()::text).collect(joining(", "));
        return work
                .session()
                .query(
                        "SELECT source_time FROM " + work.name(POSITIONS) + " WHERE source IN (" + names + ")",
                        row -> Micros.of(row.getObject(1, OffsetDateTime.class).toInstant()))
                .stream()
                .min(Long::compare)
                .orElse(0L);
    }

    /** Microseconds since 1970, as a statement's parameter. */
    public static OffsetDateTime time(long micros) {
        return Micros.toInstant(micros).atOffset(ZoneOffset.UTC);
    }

    /** Each column is a name and a {@link Kind}. */
    private static void create(Work work, Table table, String columns, String... key) {
        work.create(
                table,
                Arrays.stream(columns.split(","))
                        .map(column -> column.strip().split(" ", 2))
                        .map(words -> new StoredColumn(words[0], Kind.valueOf(words[1])))
                        .toList());
        if (key.length > 0) {
            work.run(work.dialect().createIndex(table, table.name() + "_key", List.of(key), true));
        }
    }
}
