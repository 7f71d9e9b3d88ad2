-- An order is a function of its id. One in four has a discount, and two in three have a note of 65 characters.
CREATE FUNCTION order_numbered(id bigint) RETURNS orders LANGUAGE plpgsql STABLE AS $$
DECLARE
    made orders;
BEGIN
    made.order_id := id;
    made.customer_id := 1 + id * 48271 % 100000;
    made.status := ('{opened,billed,picked,sent,refunded}'::text[])[1 + id % 5];
    made.amount := id * 69621 % 10000000 * 0.01;
    made.gift := id % 11 = 3;
    made.ship_city := ('{Dublin,Malmö,Asunción,Mombasa,大阪,Calgary,Gdańsk}'::text[])[1 + id % 7];
    made.order_date := date '2025-03-01' + (id % 1000)::integer;
    made.created_at := timestamptz '2025-03-01 00:00Z' + id * interval '999983 microseconds';
    made.updated_at := made.created_at;
    IF id % 4 = 1 THEN
        made.discount := id % 30 * 0.01;
    END IF;
    IF id % 3 > 0 THEN
        made.note := concat_ws(' ', md5('from ' || id), md5('to ' || id));
    END IF;
    RETURN made;
END
$$;

CREATE PROCEDURE fill(total bigint) LANGUAGE sql AS $$
    INSERT INTO orders SELECT made.* FROM generate_series(1, total) id, order_numbered(id) made
$$;

-- Each transaction inserts five rows, updates four and deletes one, a row a statement. The stride shares no factor
-- with the number of rows, so it scatters the changes and meets no row twice: merging changes wins nothing.
CREATE PROCEDURE trade(existing bigint, transactions bigint) LANGUAGE plpgsql AS $$
DECLARE
    stride bigint := 7907;
    newest bigint := existing;
    visited bigint := 0;
BEGIN
    WHILE gcd(stride, existing) > 1 LOOP
        stride := stride + 1;
    END LOOP;
    FOR done IN 1 .. transactions LOOP
        FOR statement IN 1 .. 10 LOOP
            IF statement <= 5 THEN
                newest := newest + 1;
                INSERT INTO orders SELECT * FROM order_numbered(newest);
                CONTINUE;
            END IF;
            visited := (visited + stride) % existing;
            IF statement < 10 THEN
                UPDATE orders SET amount = amount + 1, status = 'revised', updated_at = clock_timestamp()
                WHERE order_id = visited + 1;
            ELSE
                DELETE FROM orders WHERE order_id = visited + 1;
            END IF;
        END LOOP;
        COMMIT;
    END LOOP;
END
$$;
