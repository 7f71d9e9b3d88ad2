SELECT rented.month AS rented_in, returned.month AS returned_in, count(*) AS rentals, sum(days_out) AS days_out
FROM dw.fact_rental
JOIN dw.dim_date rented ON rented.date_key = rented_date_key
JOIN dw.dim_date returned ON returned.date_key = returned_date_key
GROUP BY 1, 2
ORDER BY 1, 2
