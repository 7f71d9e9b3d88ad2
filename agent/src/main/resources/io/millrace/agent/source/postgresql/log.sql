-- Millrace's schema in a source database. Removing capture drops it again.
SET LOCAL lock_timeout = '100ms';
CREATE SCHEMA IF NOT EXISTS ${schema};

-- A row for each changed row, until the agent has it. With no index and no sequence, a write costs one heap insert and
-- leaves the application's lastval() alone. A row with neither image says that a change could not be recorded.
-- by_parent tells a partitioned table's trigger from one that a partition had before it was attached.
CREATE TABLE IF NOT EXISTS ${schema}.changes (
    transaction_id xid8 NOT NULL,
    ordinal pg_lsn NOT NULL,
    changed_at timestamptz NOT NULL,
    relation oid NOT NULL,
    by_parent bool NOT NULL,
    old_place tid,
    new_place tid,
    old_row bytea,
    new_row bytea
) WITH (
    toast_tuple_target = 8160,
    autovacuum_vacuum_scale_factor = 0,
    autovacuum_vacuum_threshold = 0,
    autovacuum_vacuum_insert_threshold = -1,
    autovacuum_analyze_threshold = 2000000000
);

-- Compressing a short-lived row would only slow the writer. A publication needs the identity to allow deletes.
ALTER TABLE ${schema}.changes
    ALTER old_row SET STORAGE EXTERNAL,
    ALTER new_row SET STORAGE EXTERNAL,
    REPLICA IDENTITY FULL;

-- One row: how much of the log the agent has. A change is consumed if its transaction is visible in "settled", or is
-- visible in "sweep" and lies from first_page up to next_page, wrapping round the end of the log. The triggers stop
-- recording when the log takes max_backlog bytes.
CREATE TABLE IF NOT EXISTS ${schema}.position (
    token uuid NOT NULL,
    origin text NOT NULL,
    settled pg_snapshot NOT NULL,
    sweep pg_snapshot,
    first_page int8 NOT NULL,
    next_page int8 NOT NULL,
    max_backlog int8 NOT NULL
);
ALTER TABLE ${schema}.position REPLICA IDENTITY FULL;
INSERT INTO ${schema}.position
SELECT gen_random_uuid(), '', '1:1:', NULL, 0, 0, ${max_backlog} WHERE NOT EXISTS (SELECT FROM ${schema}.position);

-- The last transaction that had a change left out for that reason.
CREATE SEQUENCE IF NOT EXISTS ${schema}.overflow;
