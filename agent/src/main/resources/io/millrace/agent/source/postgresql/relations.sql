-- A table and its partitions. "storage" changes when rows may have changed with no trigger firing: a truncation or a
-- rewrite takes a new file, a column that came and went leaves its number used, and a crash empties an unlogged table.
-- The postmaster outlives the crash of a backend, but the statistics do not.
SELECT class.oid, nspname, relname, relkind, relispartition, relnatts,
    concat(relfilenode, ':', relnatts, CASE WHEN relpersistence = 'u' THEN
        concat(':', pg_postmaster_start_time(), (SELECT stats_reset FROM pg_stat_archiver)) END) AS storage,
    ARRAY(SELECT class.xmin::text::int8
        UNION SELECT xmin::text::int8 FROM pg_attribute WHERE attrelid = class.oid
        UNION SELECT xmin::text::int8 FROM pg_trigger WHERE tgrelid = class.oid) AS authors
FROM pg_class AS class
JOIN pg_namespace AS namespace ON namespace.oid = relnamespace
WHERE class.oid = ANY (?::int8[]::oid[])
ORDER BY class.oid
