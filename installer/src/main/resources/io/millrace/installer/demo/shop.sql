PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA busy_timeout = 30000;

CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT NOT NULL);
CREATE TABLE sale (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customer, amount INTEGER NOT NULL);

INSERT INTO customer VALUES (1, 'Ada', 'Lisbon');

WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
INSERT INTO customer
SELECT n, 'Customer ' || n,
       CASE n % 5 WHEN 0 THEN 'Lisbon' WHEN 1 THEN 'Porto' WHEN 2 THEN 'Faro' WHEN 3 THEN 'Braga' ELSE 'Coimbra' END
FROM numbers;

WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5000)
INSERT INTO sale SELECT n, n % 200 + 1, n * 37 % 95 + 5 FROM numbers;
