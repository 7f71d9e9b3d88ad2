-- The test's own record of every balance that a branch or a teller has had, in a schema that is not captured. A writer
-- holds the row's lock until it commits, so one row's balances are numbered in the order of their commits.
CREATE SCHEMA witness;
CREATE TABLE witness.balances (number bigserial, kind text, id integer, balance integer);
INSERT INTO witness.balances (kind, id, balance)
SELECT 'branch', bid, bbalance FROM pgbench_branches UNION ALL SELECT 'teller', tid, tbalance FROM pgbench_tellers;

-- It does not name bid as a field, since a session's plan for that would fail once the column is widened.
CREATE FUNCTION witness.note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'pgbench_branches' THEN
        INSERT INTO witness.balances (kind, id, balance) VALUES ('branch', (to_jsonb(NEW) ->> 'bid')::int, NEW.bbalance);
    ELSE
        INSERT INTO witness.balances (kind, id, balance) VALUES ('teller', NEW.tid, NEW.tbalance);
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER witness AFTER UPDATE ON pgbench_branches
FOR EACH ROW WHEN (OLD.bbalance <> NEW.bbalance) EXECUTE FUNCTION witness.note();
CREATE TRIGGER witness AFTER UPDATE ON pgbench_tellers
FOR EACH ROW WHEN (OLD.tbalance <> NEW.tbalance) EXECUTE FUNCTION witness.note();
