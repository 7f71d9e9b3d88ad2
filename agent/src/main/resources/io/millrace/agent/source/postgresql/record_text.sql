-- Records a change as row text, for a table with a type that travels as text. The writer's display settings do not
-- count, and record_out is called by name because a cast to text can be redefined.
CREATE OR REPLACE FUNCTION ${schema}.record_text() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET DateStyle = 'ISO, MDY'
SET IntervalStyle = 'postgres'
SET TimeZone = 'UTC'
SET extra_float_digits = 3
SET bytea_output = 'hex'
SET lc_monetary = 'C'
SET quote_all_identifiers = off
AS $body$
DECLARE
    old_image bytea;
    new_image bytea;
    ordinal pg_lsn := pg_current_wal_insert_lsn();
    has_room bool;
    room int8;
BEGIN
    BEGIN
        old_image := convert_to(textin(record_out(OLD)), 'UTF8');
        new_image := convert_to(textin(record_out(NEW)), 'UTF8');
        has_room := ordinal < nullif(current_setting('${schema}.room_until', true), '')::pg_lsn;
    EXCEPTION WHEN OTHERS THEN
        old_image := NULL;
        new_image := NULL;
    END;
${record}
END
$body$;
REVOKE ALL ON FUNCTION ${schema}.record_text() FROM PUBLIC;
