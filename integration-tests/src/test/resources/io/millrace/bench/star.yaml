models:
  dim_customer: {kind: dimension, from: shop.customer, columns: [name, email, city, tier]}
  fact_sale:
    kind: fact
    from: shop.sale
    at: sold_at
    keys: {customer_key: {dimension: dim_customer, by: customer_id}}
    columns: [amount, quantity]
