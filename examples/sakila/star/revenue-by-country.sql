SELECT country, sum(amount) AS revenue
FROM dw.fact_payment p
JOIN dw.dim_customer c ON c.customer_key = p.current_customer_key
GROUP BY country
ORDER BY revenue DESC, min(c.customer_id)
