-- For each named table, its partitions, and a stamp that changes with any catalog row that its description is made from.
-- Like every catalog query of a step it reads catalog tables, which obey the snapshot, as lookup functions do not.
SELECT wanted.place, root.oid, tree.members, tree.estimated_rows,
    tree.stamp || (
        SELECT concat(
            (SELECT string_agg(xmin::text, ',' ORDER BY oid) FROM pg_proc
                WHERE proname IN ('record_binary', 'record_text')),
            (SELECT string_agg(concat(type.xmin, ':',
                    (SELECT string_agg(xmin::text, ',' ORDER BY oid) FROM pg_enum WHERE enumtypid = type.oid), ':',
                    (SELECT string_agg(xmin::text, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = typrelid)),
                    ';' ORDER BY type.oid)
                FROM pg_type AS type WHERE type.oid = ANY (?::int8[]::oid[])))
    ) AS stamp
FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS wanted (schema, name, place)
CROSS JOIN LATERAL (
    SELECT oid FROM pg_class
    WHERE relname = wanted.name::name AND relkind IN ('r', 'p')
        AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema::name)
    OFFSET 0
) AS root
CROSS JOIN LATERAL (
    WITH RECURSIVE member (id) AS (
        SELECT root.oid
        UNION ALL
        SELECT unnest(ARRAY(
            SELECT inhrelid FROM pg_inherits
            WHERE inhparent = member.id AND NOT inhdetachpending
                AND (SELECT relispartition FROM pg_class WHERE oid = inhrelid)))
        FROM member
    )
    SELECT array_agg(id::int8 ORDER BY id) AS members,
        sum(greatest(reltuples, pg_stat_get_live_tuples(id))) FILTER (WHERE relkind = 'r')::int8 AS estimated_rows,
        md5(string_agg(concat(id, ':', class.xmin, ':', relfilenode, ':',
            (SELECT string_agg(xmin::text, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = id AND attnum > 0), ':',
            (SELECT string_agg(xmin::text, ',' ORDER BY tgname) FROM pg_trigger WHERE tgrelid = id), ':',
            (SELECT xmin FROM pg_constraint WHERE conrelid = id AND contype = 'p')), ';' ORDER BY id)) AS stamp
    FROM member
    CROSS JOIN LATERAL (SELECT xmin, relfilenode, reltuples, relkind FROM pg_class WHERE oid = id OFFSET 0) AS class
) AS tree
