package io.millrace.collector.warehouse;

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
import org.jspecify.annotations.Nullable;

/** Millrace's own tables, in the schema {@code millrace}. */
public final class Bookkeeping {
    public static final String SCHEMA = "millrace";
    public static final Table POSITIONS = new Table(SCHEMA, "positions");
    public static final Table SPOOL = new Table(SCHEMA, "spool");
    public static final Table SEQUENCE_MASTER = new Table(SCHEMA, "sequence_master");
    public static final Table MIRRORS = new Table(SCHEMA, "mirrors");
    public static final Table COLUMN_MAP = new Table(SCHEMA, "column_map");
    public static final Table MISFITS = new Table(SCHEMA, "misfits");
    public static final Table EVENTS = new Table(SCHEMA, "events");
    public static final Table MODELS = new Table(SCHEMA, "models");

    private static final Table FORMAT = new Table(SCHEMA, "format");
    private static final int VERSION = 1;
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
                    "source TEXT, epoch INT64, durable_batch INT64, token INT64, applied_batch INT64, source_time TIMESTAMPTZ",
                    "source");
            create(work, SPOOL, "source TEXT, batch INT64, content BYTES", "source", "batch");
            create(work, SEQUENCE_MASTER, "sequence_nm TEXT, sequence_num INT64", "sequence_nm");
            create(work, MIRRORS, """
                    source TEXT, mirror TEXT, number INT32, history TEXT, source_schema TEXT, source_table TEXT,
                    in_default_schema BOOLEAN, stream_id INT32, lineage INT64, key_deferred BOOLEAN, state TEXT, detail TEXT,
                    loaded BOOLEAN, indexed BOOLEAN, recording BOOLEAN, has_insert_time BOOLEAN, has_misfits BOOLEAN, last_row_id INT64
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
                    "model_schema TEXT, model TEXT, definition TEXT, problem TEXT",
                    "model_schema",
                    "model");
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
        LOG.log(Level.INFO, table + ": " + kind + (detail.isEmpty() ? "" : ": " + detail));
        insert(work, EVENTS, time(Micros.now()), table.schema(), table.name(), kind, detail);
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
