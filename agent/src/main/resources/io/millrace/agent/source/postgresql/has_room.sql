-- Whether the log is below max_backlog, and every transaction that left a change out has ended.
SELECT pg_table_size('${schema}.changes') < ${max_backlog} AND NOT EXISTS (
    SELECT FROM pg_locks
    WHERE relation = '${schema}.overflow'::regclass AND mode = 'RowExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
