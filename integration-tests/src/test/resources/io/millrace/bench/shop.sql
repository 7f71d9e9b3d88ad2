CREATE TABLE customer (id integer PRIMARY KEY, name text NOT NULL, email text NOT NULL, city text NOT NULL, tier integer NOT NULL);
CREATE TABLE sale (
    id bigint PRIMARY KEY,
    customer_id integer NOT NULL,
    amount numeric(12, 2) NOT NULL,
    quantity integer NOT NULL,
    sold_at timestamptz NOT NULL
);
CREATE SEQUENCE trades;

CREATE PROCEDURE fill(members integer, facts bigint) LANGUAGE sql AS $$
    INSERT INTO customer
    SELECT id, 'Customer ' || id, md5(id::text) || '@example.com', 'City ' || id % 500, id % 4
    FROM generate_series(1, members) id;
    INSERT INTO sale
    SELECT id, 1 + id * 48271 % members, id * 69621 % 100000 * 0.01, 1 + id % 5, timestamptz '2024-01-01 00:00Z' + id * interval '1 second'
    FROM generate_series(1, facts) id;
$$;

-- Each trade is ten changes, a row a statement: five new sales, three corrected, one deleted, and a customer who moves.
-- They are scattered over both tables. With "together", all the trades are one transaction, and so one load.
CREATE PROCEDURE trade(members integer, facts bigint, trades integer, together boolean) LANGUAGE plpgsql AS $$
DECLARE
    number bigint;
BEGIN
    FOR done IN 1 .. trades LOOP
        number := nextval('trades');
        UPDATE customer SET city = 'Town ' || number WHERE id = 1 + number * 7919 % members;
        FOR i IN 1 .. 3 LOOP
            UPDATE sale SET amount = amount + 1 WHERE id = 1 + (number * 4 + i) * 7919 % facts;
        END LOOP;
        DELETE FROM sale WHERE id = 1 + number * 4 * 7919 % facts;
        FOR i IN 1 .. 5 LOOP
            INSERT INTO sale VALUES (facts + number * 5 + i, 1 + (number * 5 + i) * 48271 % members, 9.99, 1, clock_timestamp());
        END LOOP;
        IF NOT together THEN
            COMMIT;
        END IF;
    END LOOP;
END
$$;
