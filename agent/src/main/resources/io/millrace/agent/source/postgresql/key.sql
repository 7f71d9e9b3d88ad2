-- A primary key's columns, each with the operators by which its index compares. An extension's are not in pg_catalog.
SELECT part.attnum, condeferrable, operators.equal, operators.greater
FROM pg_constraint
JOIN pg_index ON indexrelid = conindid
CROSS JOIN LATERAL unnest(conkey) WITH ORDINALITY AS part (attnum, place)
CROSS JOIN LATERAL (
    SELECT min(spelling) FILTER (WHERE amopstrategy = 3) AS equal, min(spelling) FILTER (WHERE amopstrategy = 5) AS greater
    FROM pg_opclass AS class
    JOIN pg_am AS method ON method.oid = opcmethod AND amname = 'btree'
    JOIN pg_amop ON amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype
    JOIN pg_operator AS operator ON operator.oid = amopopr
    CROSS JOIN format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) AS spelling
    WHERE class.oid = indclass[part.place - 1]
) AS operators
WHERE conrelid = ?::int8::oid AND contype = 'p'
ORDER BY part.place
