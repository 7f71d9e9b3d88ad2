SELECT s.staff_id, s.name, d.quarter, sum(amount) AS taken
FROM dw.fact_payment
JOIN dw.dim_staff s USING (staff_key)
JOIN dw.dim_date d USING (date_key)
GROUP BY 1, 2, 3
ORDER BY 1, 3
