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
    ordinal pg_lsn := pg_current_wal_insert_lsn();
    has_room bool;
    room int8;
BEGIN
    BEGIN
        old_image := record_send(OLD);
        new_image := record_send(NEW);
        has_room := ordinal < nullif(current_setting('${schema}.room_until', true), '')::pg_lsn;
    EXCEPTION WHEN OTHERS THEN
        old_image := NULL;
        new_image := NULL;
    END;
${record}
END
$body$;
REVOKE ALL ON FUNCTION ${schema}.record_binary() FROM PUBLIC;
