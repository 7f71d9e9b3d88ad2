-- What exists of the agent's schema, whether or not this login may use it.
SELECT count(*) = 3 AS has_tables,
    coalesce(bool_and(has_schema_privilege(relnamespace, 'USAGE')
        AND has_table_privilege(oid, 'SELECT')
            AND (relname = 'overflow' OR has_table_privilege(oid, 'DELETE'))
        AND (relname <> 'position' OR (has_table_privilege(oid, 'INSERT') AND has_table_privilege(oid, 'UPDATE')))),
        false) AS usable,
    ARRAY(SELECT prosrc FROM pg_proc
        WHERE pronamespace = to_regnamespace('${schema}') AND prosecdef AND proconfig IS NOT NULL) AS functions,
    EXISTS (
        SELECT FROM pg_trigger
        JOIN pg_proc AS function ON function.oid = tgfoid
        JOIN pg_class AS class ON class.oid = tgrelid
        WHERE pronamespace = to_regnamespace('${schema}') AND relkind = 'p' AND NOT relispartition
            AND NOT has_function_privilege(relowner, tgfoid, 'EXECUTE')) AS owner_lacks_rights,
    (SELECT min(pubname::text) FROM pg_publication
        WHERE puballtables AND EXISTS (
            SELECT FROM pg_replication_slots WHERE database = current_database() AND plugin = 'pgoutput')
    ) AS subscribed_publication
FROM pg_class
WHERE relnamespace = to_regnamespace('${schema}') AND relname IN ('changes', 'position', 'overflow')
