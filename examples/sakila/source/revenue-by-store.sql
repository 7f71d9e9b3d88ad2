SELECT store_id, city, CAST(date_trunc('month', payment_date AT TIME ZONE 'UTC') AS date) AS month,
       sum(amount) AS revenue, count(*) AS payments
FROM payment
JOIN rental USING (rental_id)
JOIN inventory USING (inventory_id)
JOIN store USING (store_id)
JOIN address USING (address_id)
JOIN city USING (city_id)
GROUP BY 1, 2, 3
ORDER BY 1, 3
