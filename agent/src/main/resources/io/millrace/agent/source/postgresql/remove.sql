-- Without CASCADE, so that nothing of anyone else's goes too, and no trigger outlives the log.
SET LOCAL lock_timeout = '100ms';
DROP FUNCTION IF EXISTS ${schema}.record_binary(), ${schema}.record_text();
DROP TABLE IF EXISTS ${schema}.changes, ${schema}.position;
DROP SEQUENCE IF EXISTS ${schema}.overflow;
DROP SCHEMA IF EXISTS ${schema};
