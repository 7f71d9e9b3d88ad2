-- Customer 1 moves abroad, and film 1 gets dearer.
UPDATE address SET city_id = 2 WHERE address_id = (SELECT address_id FROM customer WHERE customer_id = 1);
UPDATE film SET rental_rate = rental_rate + 1 WHERE film_id = 1;

-- Customer 2 rents a film and pays, dated within the months for which Pagila's payment has partitions.
INSERT INTO rental (rental_id, rental_date, inventory_id, customer_id, staff_id) VALUES (20000, '2022-07-30 10:00Z', 1, 2, 1);
INSERT INTO payment (payment_id, customer_id, staff_id, rental_id, amount, payment_date)
VALUES (40000, 2, 1, 20000, 4.99, '2022-07-30 10:01Z');

-- The oldest open rental comes back, and one payment is struck out.
UPDATE rental SET return_date = rental_date + interval '9 days'
WHERE rental_id = (SELECT min(rental_id) FROM rental WHERE return_date IS NULL);
DELETE FROM payment WHERE payment_id = (SELECT min(payment_id) FROM payment);
