SELECT extract(month FROM rented) AS rented_in, extract(month FROM returned) AS returned_in,
       count(*) AS rentals, sum(returned - rented) AS days_out
FROM (SELECT CAST(rental_date AT TIME ZONE 'UTC' AS date) AS rented, CAST(return_date AT TIME ZONE 'UTC' AS date) AS returned
      FROM rental) days
GROUP BY 1, 2
ORDER BY 1, 2
