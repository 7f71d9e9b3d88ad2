-- Seconds of CPU that the server has used, from Linux's /proc, in ticks of 10 ms. The postmaster's figures include
-- those of the processes that have ended.
SELECT coalesce(sum(ticks::bigint), 0) / 100.0
FROM (
    SELECT pid FROM pg_stat_activity
    UNION SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::integer
) processes,
    regexp_replace(pg_read_file('/proc/' || pid || '/stat', 0, 4096, true), '.*\) ', '') stat,
    unnest((string_to_array(stat, ' '))[12:15]) ticks
