timezone: Asia/Kolkata
rules:
  src.line: {positive: {check: amount >= 0, else: quarantine}}
  src.city: {named: {check: name <> 'bad', else: quarantine}}
models:
  by_tier:
    kind: summary
    from: fact_line
    join:
      buyer: {from: dim_customer, by: fact_line.customer_key}
      day: {from: dim_date, by: fact_line.date_key}
    group: [buyer.tier, day.date]
    columns: {total: sum(amount), lines: count(*)}
  by_day: {kind: summary, from: fact_line, group: [date_key, status], columns: {total: sum(amount), lines: count(*)}}
  dim_date: {kind: calendar}
  dim_flags: {kind: mini_dimension, columns: [channel, wrap]}
  dim_city: {kind: dimension, from: src.city}
  dim_customer:
    kind: dimension
    from: src.customer
    join:
      city: {from: src.city, by: city_id}
      referrer: {from: src.customer, by: referrer_id}
      referrer_city: {from: src.city, by: referrer.city_id}
    where: COALESCE(city.name, '') <> 'hidden'
    columns:
      - tier
      - email
      - nick
      - channel
      - {code: CAST(customer.code AS int), city: city.name, referrer_city: referrer_city.name}
    overwrite: [email, nick]
    fixed: [channel]
    previous: [city, nick]
    keys: {city_key: {dimension: dim_city, by: city_id}}
  fact_line:
    kind: fact
    from: src.line
    at: sold_at
    join:
      orders: {from: src.orders, by: order_id}
      buyer: {from: src.customer, by: orders.customer_id, as_of: true}
    keys:
      customer_key: {dimension: dim_customer, by: orders.customer_id}
      latest_key: {dimension: dim_customer, by: orders.customer_id, at: current}
      that_day_key: {dimension: dim_customer, by: orders.customer_id, at: sold_on}
      date_key: {dimension: dim_date, by: sold_on}
      flags_key: {dimension: dim_flags, by: [channel, wrap]}
    columns: {amount: amount, status: status, visits_then: buyer.visits}
  order_totals: {kind: summary, from: src.line, group: [order_id], columns: {total: sum(amount), largest: max(amount)}}
  fact_order:
    kind: fact
    from: src.orders
    join: {totals: {from: order_totals, by: id}}
    keys: {customer_key: {dimension: dim_customer, by: customer_id}}
    columns: [total, largest]
  weekly: {kind: balance, from: src.line, group: [channel], sum: amount, at: sold_on, period: week}
  customer_daily:
    kind: snapshot
    from: src.customer
    join: {city: {from: src.city, by: city_id}}
    where: channel IS DISTINCT FROM 'shop'
    period: day
    columns: {visits: visits, city: city.name}
