-- Some types, and all that they are made of. "spelling" changes when a stored value would be written differently.
WITH RECURSIVE used (id) AS (
    SELECT unnest(?::int8[]::oid[])
    UNION
    SELECT part
    FROM used
    JOIN pg_type AS type ON type.oid = id
    CROSS JOIN LATERAL unnest(ARRAY[typbasetype, typelem]
        || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0)
        || ARRAY(SELECT rngsubtype FROM pg_range WHERE type.oid IN (rngtypid, rngmultitypid))) AS part
    WHERE part <> 0
)
SELECT type.oid, nspname, typname, typbasetype, typtypmod, typdelim, typtype = 'e' AS is_enum, labels,
    coalesce((SELECT oid FROM pg_type WHERE oid = type.typelem AND typarray = type.oid), 0) AS element,
    (SELECT prosrc FROM pg_proc WHERE oid = typsend) IN ('textsend', 'varcharsend', 'bpcharsend', 'namesend')
        AND (SELECT prosrc FROM pg_proc WHERE oid = typoutput) IN ('textout', 'varcharout', 'bpcharout', 'nameout')
        AS sends_text,
    concat(type.oid, labels, ARRAY(
        SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 ORDER BY attnum)) AS spelling,
    current_setting('millrace.money_scale')::int4 AS money_scale
FROM used
JOIN pg_type AS type ON type.oid = id
JOIN pg_namespace AS namespace ON namespace.oid = typnamespace
CROSS JOIN LATERAL (SELECT ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = id ORDER BY oid)) AS enum (labels)
ORDER BY type.oid
