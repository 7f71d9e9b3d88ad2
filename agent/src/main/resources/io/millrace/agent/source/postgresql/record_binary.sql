-- Records a change in PostgreSQL's binary form. It names no column, so no migration can break it. The inner block writes
-- nothing, so it takes no subtransaction id; if a row has no binary form, the write succeeds and the table is reloaded.
CREATE OR REPLACE FUNCTION ${schema}.record_binary() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET client_encoding = 'UTF8'
AS $body$
DECLARE
    old_image bytea;
    new_image bytea;
BEGIN
    BEGIN
        old_image := record_send(OLD);
        new_image := record_send(NEW);
    EXCEPTION WHEN OTHERS THEN
        old_image := NULL;
    END;
    INSERT INTO ${schema}.changes VALUES (
        pg_current_xact_id(), pg_current_wal_insert_lsn(), clock_timestamp(), TG_RELID, TG_NARGS > 0,
        OLD.ctid, NEW.ctid, old_image, new_image);
    RETURN NULL;
END
$body$;
REVOKE ALL ON FUNCTION ${schema}.record_binary() FROM PUBLIC;
