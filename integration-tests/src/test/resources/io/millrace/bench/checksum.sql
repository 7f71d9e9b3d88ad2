-- A mirror may hold a column in a wider type, so the amount is printed at one scale.
SELECT count(*) || ' rows with hash ' || coalesce(sum(hashtextextended(ROW(
    order_id, customer_id, status, trim_scale(amount), discount, gift, ship_city, note, order_date, created_at, updated_at
)::text, 0)), 0)
FROM %s
