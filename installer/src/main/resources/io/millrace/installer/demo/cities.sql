SELECT city, lived_there_then, live_there_now
FROM (SELECT city, sum(amount) AS lived_there_then
      FROM dw.fact_sale JOIN dw.dim_customer USING (customer_key)
      GROUP BY city) AS history
FULL JOIN (SELECT city, sum(amount) AS live_there_now
           FROM shop.sale JOIN shop.customer ON customer.id = sale.customer_id
           GROUP BY city) AS today USING (city)
ORDER BY city
