SELECT customer_key, name, city, is_inferred, amount
FROM dw.fact_sale
JOIN dw.dim_customer USING (customer_key)
WHERE customer_id = (SELECT max(customer_id) FROM dw.fact_sale)
