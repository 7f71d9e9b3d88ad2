-- Every table that could be captured.
WITH own AS (
    SELECT namespace.oid, nspname
    FROM pg_namespace AS namespace
    WHERE (nspname LIKE 'millrace\_%'
            AND EXISTS (SELECT FROM pg_proc WHERE proname = 'record_binary' AND pronamespace = namespace.oid))
        OR (nspname = 'millrace'
            AND EXISTS (SELECT FROM pg_class WHERE relname = 'sequence_master' AND relnamespace = namespace.oid))
)
SELECT nspname, relname,
    nspname = coalesce((
        SELECT name
        FROM unnest(current_setting('millrace.search_path')::name[]) WITH ORDINALITY AS path (name, place)
        WHERE name NOT IN (SELECT nspname FROM own)
        ORDER BY place LIMIT 1), 'public') AS in_default_schema,
    relispartition,
    EXISTS (
        SELECT FROM pg_trigger
        JOIN pg_proc AS function ON function.oid = tgfoid
        WHERE tgrelid = class.oid AND tgparentid = 0 AND function.pronamespace = to_regnamespace('${schema}')
    ) AS installed
FROM pg_class AS class
JOIN pg_namespace AS namespace ON namespace.oid = relnamespace
WHERE relkind IN ('r', 'p') AND relpersistence <> 't'
    AND nspname NOT LIKE 'pg\_%' AND nspname <> 'information_schema' AND namespace.oid NOT IN (SELECT oid FROM own)
ORDER BY nspname, relname
