-- The first lock stops no reader or writer, and waits long enough for autovacuum to give way. Writers queue behind the
-- next, so that one soon gives up; run this transaction again if it does.
SET LOCAL lock_timeout = '2s';
LOCK TABLE ${table} IN SHARE UPDATE EXCLUSIVE MODE;
SET LOCAL lock_timeout = '100ms';
