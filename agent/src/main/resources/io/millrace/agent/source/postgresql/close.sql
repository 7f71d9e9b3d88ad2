-- Default privileges must not let anyone else read or forge changes, or attach the functions to a table.
DO $$
DECLARE
    holder text;
BEGIN
    FOR holder IN
        SELECT 'PUBLIC'
        UNION
        SELECT acl.grantee::regrole::text
        FROM pg_default_acl, aclexplode(defaclacl) AS acl
        WHERE defaclrole = quote_ident(current_user)::regrole AND acl.grantee NOT IN (0, defaclrole)
    LOOP
        EXECUTE format('REVOKE ALL ON SCHEMA ${schema} FROM %s', holder);
        EXECUTE format('REVOKE ALL ON ALL TABLES IN SCHEMA ${schema} FROM %s', holder);
        EXECUTE format('REVOKE ALL ON ALL SEQUENCES IN SCHEMA ${schema} FROM %s', holder);
        EXECUTE format('REVOKE ALL ON ALL FUNCTIONS IN SCHEMA ${schema} FROM %s', holder);
    END LOOP;
END
$$;
