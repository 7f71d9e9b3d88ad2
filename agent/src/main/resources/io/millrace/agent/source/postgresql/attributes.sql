SELECT attrelid, attnum, attname, atttypid, atttypmod, attcollation, attgenerated = 'v' AS is_virtual
FROM pg_attribute
WHERE attrelid = ANY (?::int8[]::oid[]) AND attnum > 0 AND NOT attisdropped
ORDER BY attrelid, attnum
