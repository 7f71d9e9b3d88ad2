PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA busy_timeout = 30000;

CREATE TABLE city (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city_id INTEGER NOT NULL REFERENCES city);
CREATE TABLE sale (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, amount INTEGER NOT NULL);

INSERT INTO city VALUES (1, 'Lisbon'), (2, 'Porto'), (3, 'Faro'), (4, 'Braga'), (5, 'Coimbra');
INSERT INTO customer VALUES (1, 'Ada', 1);

WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
INSERT INTO customer SELECT n, 'Customer ' || n, n % 5 + 1 FROM numbers;

WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5000)
INSERT INTO sale SELECT n, n % 200 + 1, n * 37 % 95 + 5 FROM numbers;
