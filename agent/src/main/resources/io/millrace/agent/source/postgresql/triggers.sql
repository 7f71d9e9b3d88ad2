-- This agent's triggers on some relations. Switching one off and on again gives its row a new xmin.
-- Type 29 is AFTER INSERT OR UPDATE OR DELETE, FOR EACH ROW.
SELECT tgrelid, tgname, prosrc, tgnargs > 0 AS by_parent, tgparentid <> 0 AS inherited, trigger.xmin::text AS version,
    tgenabled = 'A' AND tgtype = 29 AND tgqual IS NULL AND tgattr = ''::int2vector AND tgconstraint = 0
        AND prosecdef AND proconfig IS NOT NULL AS sound
FROM pg_trigger AS trigger
JOIN pg_proc AS function ON function.oid = tgfoid
JOIN pg_namespace AS namespace ON namespace.oid = pronamespace
WHERE tgrelid = ANY (?::int8[]::oid[]) AND nspname = '${schema}'
ORDER BY tgrelid, trigger.oid
