mirrors:
  shop.pgbench_branches: {history: true}
models:
  dim_teller: {kind: dimension, from: shop.pgbench_tellers, columns: [bid, tbalance]}
  fact_transfer:
    kind: fact
    from: shop.pgbench_history
    at: mtime
    keys:
      teller_key: {dimension: dim_teller, by: tid}
    columns: [bid, aid, delta, mtime]
