SELECT title, count(*) AS rentals, sum(paid) AS paid
FROM dw.fact_rental
JOIN dw.dim_film f USING (film_key)
GROUP BY f.film_id, title
ORDER BY 3 DESC, f.film_id
LIMIT 10
