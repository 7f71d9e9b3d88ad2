SELECT store_id, s.city, month, revenue, payments
FROM dw.monthly_revenue
JOIN dw.dim_store s USING (store_id)
WHERE s.is_current
ORDER BY store_id, month
