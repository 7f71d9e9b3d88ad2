SELECT city, spent AS lived_there_then, live_there_now
FROM dw.sales_by_city
FULL JOIN (SELECT city.name AS city, sum(amount) AS live_there_now
           FROM shop.sale
           JOIN shop.customer ON customer.id = sale.customer_id
           JOIN shop.city ON city.id = customer.city_id
           GROUP BY 1) AS today USING (city)
ORDER BY city
