-- The usual way: compare each whole table once, by hash join, and write only what differs.
CREATE TEMPORARY TABLE moved ON COMMIT DROP AS
SELECT c.id, c.name, c.email, c.city, c.tier, d.customer_key
FROM shop.customer c
FULL JOIN (SELECT * FROM dw.dim_customer WHERE is_current AND customer_key <> 0) d ON d.id = c.id
WHERE (c.name, c.email, c.city, c.tier) IS DISTINCT FROM (d.name, d.email, d.city, d.tier);
ANALYZE moved;

UPDATE dw.dim_customer d SET valid_to = now(), is_current = false FROM moved WHERE d.customer_key = moved.customer_key;
INSERT INTO dw.dim_customer (customer_key, id, name, email, city, tier, valid_from, valid_to, is_current, is_inferred)
SELECT (SELECT max(customer_key) FROM dw.dim_customer) + row_number() OVER (), id, name, email, city, tier, now(), '9999-12-31', true, false
FROM moved WHERE id IS NOT NULL;

CREATE TEMPORARY TABLE sold ON COMMIT DROP AS
SELECT s.id, s.customer_id, s.amount, s.quantity, s.sold_at, f.id AS old_id
FROM shop.sale s FULL JOIN dw.fact_sale f ON f.id = s.id
WHERE (s.customer_id, s.amount, s.quantity, s.sold_at) IS DISTINCT FROM (f.customer_id, f.amount, f.quantity, f._at);
ANALYZE sold;

DELETE FROM dw.fact_sale f USING sold WHERE f.id = sold.old_id;
INSERT INTO dw.fact_sale (id, customer_key, customer_id, amount, quantity, _at)
SELECT s.id, coalesce(d.customer_key, 0), s.customer_id, s.amount, s.quantity, s.sold_at
FROM sold s LEFT JOIN dw.dim_customer d ON d.id = s.customer_id AND d.valid_from <= s.sold_at AND s.sold_at < d.valid_to
WHERE s.id IS NOT NULL;
