-- The same for the source tables and for the star.
SELECT (SELECT concat(count(*), ' ', sum(hashtext(concat(id, city)))) FROM %s),
       (SELECT concat(count(*), ' ', sum(id * amount + customer_id)) FROM %s)
