-- Keeps the owners' own work possible. A new partition copies its parent's trigger, which takes EXECUTE. pg_dump reads
-- every table, so an owner may read the log, but only one who may read every table that it records.
DO $$
DECLARE
    owner record;
BEGIN
    FOR owner IN
        WITH captured AS (
            SELECT class.oid, class.relowner, class.relkind
            FROM pg_catalog.pg_trigger AS trigger
            JOIN pg_catalog.pg_proc AS function ON function.oid = trigger.tgfoid
            JOIN pg_catalog.pg_class AS class ON class.oid = trigger.tgrelid
            WHERE function.pronamespace = '${schema}'::regnamespace AND NOT class.relispartition
        )
        SELECT id::regrole::text AS name,
            EXISTS (SELECT FROM captured WHERE relowner = id AND relkind = 'p') AS adds_partitions,
            NOT EXISTS (SELECT FROM captured WHERE NOT has_table_privilege(id, captured.oid, 'SELECT')) AS reads_all
        FROM (
            SELECT relowner FROM captured
            UNION SELECT datdba FROM pg_catalog.pg_database WHERE datname = current_database()
            EXCEPT SELECT relowner FROM pg_catalog.pg_class WHERE oid = '${schema}.changes'::regclass
        ) AS owners (id)
    LOOP
        IF owner.adds_partitions THEN
            EXECUTE format('GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ${schema} TO %s', owner.name);
        END IF;
        IF owner.reads_all THEN
            EXECUTE format('GRANT USAGE ON SCHEMA ${schema} TO %s', owner.name);
            EXECUTE format('GRANT SELECT ON ${schema}.changes, ${schema}.position, ${schema}.overflow TO %s', owner.name);
        ELSE
            EXECUTE format('REVOKE SELECT ON ${schema}.changes FROM %s', owner.name);
        END IF;
    END LOOP;
END
$$;
