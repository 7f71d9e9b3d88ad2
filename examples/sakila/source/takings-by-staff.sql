SELECT staff_id, first_name || ' ' || last_name AS name,
       extract(quarter FROM payment_date AT TIME ZONE 'UTC') AS quarter, sum(amount) AS taken
FROM payment
JOIN staff USING (staff_id)
GROUP BY 1, 2, 3
ORDER BY 1, 3
