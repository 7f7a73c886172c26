\set first random(1, 2900)
SELECT variant, beta_binomial_posterior(conversions, visits)
FROM traffic GROUP BY variant;
SELECT customer, btydti_fit(purchased ORDER BY day) FROM events WHERE customer % 10 = :first % 10
GROUP BY customer;
SELECT customer, btydti_score(model, btydti_history(ordered_at, as_of))
FROM orders, (SELECT model, as_of FROM btydti_runs WHERE status = 'succeeded' LIMIT 1) run
WHERE customer BETWEEN :first AND :first + 100 GROUP BY customer, model;
SELECT sum(clv) FROM shop_scores;
