-- Every transaction adds the same amount to each of the four sums.
WITH sums AS (
    SELECT (SELECT sum(abalance) FROM shop.pgbench_accounts) AS accounts,
           (SELECT sum(tbalance) FROM shop.pgbench_tellers) AS tellers,
           (SELECT sum(bbalance) FROM shop.pgbench_branches) AS branches,
           (SELECT coalesce(sum(delta), 0) FROM shop.pgbench_history) AS deltas
), transfers AS (
    SELECT tid, bid, aid, delta, mtime FROM shop.pgbench_history
), facts AS (
    SELECT teller.tid, fact.bid, aid, delta, mtime
    FROM dw.fact_transfer fact
    LEFT JOIN dw.dim_teller teller ON teller.teller_key = fact.teller_key AND _at >= valid_from AND _at < valid_to
), tellers AS (
    SELECT tid, bid, tbalance FROM shop.pgbench_tellers
), members AS (
    SELECT tid, bid, tbalance FROM dw.dim_teller WHERE is_current AND teller_key <> 0
), branches AS (
    SELECT bid, bbalance FROM shop.pgbench_branches
), versions AS (
    SELECT bid, bbalance FROM shop.pgbench_branches__history WHERE is_current
)
SELECT (SELECT count(*) FROM transfers) AS transactions,
       concat_ws('; ',
           (SELECT 'the sums are ' || sums::text FROM sums
            WHERE (accounts = deltas AND tellers = deltas AND branches = deltas) IS NOT TRUE),
           (SELECT 'the fact is not its mirror'
            WHERE EXISTS ((TABLE facts EXCEPT ALL TABLE transfers) UNION ALL (TABLE transfers EXCEPT ALL TABLE facts))),
           (SELECT 'the dimension is not its mirror'
            WHERE EXISTS ((TABLE members EXCEPT ALL TABLE tellers) UNION ALL (TABLE tellers EXCEPT ALL TABLE members))),
           (SELECT 'the history is not its mirror'
            WHERE EXISTS ((TABLE versions EXCEPT ALL TABLE branches) UNION ALL (TABLE branches EXCEPT ALL TABLE versions)))
       ) AS tears
