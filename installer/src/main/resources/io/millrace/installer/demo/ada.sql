SELECT customer_key, name, city, is_current, count(*) AS sales, sum(amount) AS spent
FROM dw.fact_sale
JOIN dw.dim_customer USING (customer_key)
WHERE name = 'Ada'
GROUP BY customer_key, name, city, is_current, valid_from
ORDER BY valid_from
