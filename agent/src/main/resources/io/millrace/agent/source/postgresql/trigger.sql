CREATE OR REPLACE TRIGGER ${trigger} AFTER INSERT OR UPDATE OR DELETE ON ${table}
    FOR EACH ROW EXECUTE FUNCTION ${schema}.${function}(${argument});
-- ALWAYS, so that writers in the replica role are recorded too.
ALTER TABLE ${table} ENABLE ALWAYS TRIGGER ${trigger};
