-- The same mix of 1,000 changes, made to the mirrors, which stand in for a fresh extract.
UPDATE shop.customer SET city = 'Elsewhere' WHERE id IN (SELECT n * 97 FROM generate_series(1, 100) n);
UPDATE shop.sale SET amount = amount + 1 WHERE id IN (SELECT n * 311 FROM generate_series(1, 300) n);
DELETE FROM shop.sale WHERE id IN (SELECT n * 311 + 1 FROM generate_series(1, 100) n);
INSERT INTO shop.sale (id, customer_id, amount, quantity, sold_at) SELECT -n, n * 13, 9.99, 1, now() FROM generate_series(1, 500) n;
