SELECT country, sum(amount) AS revenue
FROM payment
JOIN customer USING (customer_id)
JOIN address USING (address_id)
JOIN city USING (city_id)
JOIN country USING (country_id)
GROUP BY country
ORDER BY revenue DESC, min(customer_id)
