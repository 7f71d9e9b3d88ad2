-- Millrace's schema in a source database. Removing capture drops it again.
CREATE SCHEMA IF NOT EXISTS ${schema};

-- A row for each changed row, until the agent has it. With no index and no sequence, a write costs one heap insert and
-- leaves the application's lastval() alone. A row with neither image says that a change could not be recorded.
CREATE TABLE IF NOT EXISTS ${schema}.changes (
    transaction_id pg_catalog.xid8 NOT NULL,
    ordinal pg_catalog.pg_lsn NOT NULL,
    changed_at pg_catalog.timestamptz NOT NULL,
    relation pg_catalog.oid NOT NULL,
    old_place pg_catalog.tid,
    new_place pg_catalog.tid,
    old_row pg_catalog.bytea,
    new_row pg_catalog.bytea
) WITH (
    toast_tuple_target = 8160,
    autovacuum_vacuum_scale_factor = 0,
    autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_insert_threshold = -1,
    autovacuum_analyze_threshold = 2000000000
);

-- Compressing a short-lived row would only slow the writer. A publication needs the identity to allow deletes.
ALTER TABLE ${schema}.changes
    ALTER old_row SET STORAGE EXTERNAL,
    ALTER new_row SET STORAGE EXTERNAL,
    REPLICA IDENTITY FULL;

-- One row: how much of the log the agent has. A change is consumed if its transaction is visible in "settled", or is
-- visible in "sweep" and lies from first_page up to next_page, wrapping round the end of the log.
CREATE TABLE IF NOT EXISTS ${schema}.position (
    token pg_catalog.uuid PRIMARY KEY,
    origin pg_catalog.text NOT NULL,
    settled pg_catalog.pg_snapshot NOT NULL,
    sweep pg_catalog.pg_snapshot,
    first_page pg_catalog.int8 NOT NULL,
    next_page pg_catalog.int8 NOT NULL
);
