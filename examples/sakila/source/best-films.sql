SELECT title, count(DISTINCT rental_id) AS rentals, COALESCE(sum(amount), 0) AS paid
FROM rental
JOIN inventory USING (inventory_id)
JOIN film USING (film_id)
LEFT JOIN payment USING (rental_id)
GROUP BY film_id, title
ORDER BY 3 DESC, film_id
LIMIT 10
