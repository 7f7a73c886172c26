-- Holdout forecasts on three real order logs, against the best published model's on each.
BEGIN;
SELECT no_plan();

\i test/data/order_logs.psql

CREATE TABLE customers AS
SELECT shop, until - cutoff AS horizon, btydti_history(day, cutoff) AS history,
       count(DISTINCT day) FILTER (WHERE day > cutoff AND day <= until) AS actual
FROM orders JOIN shops USING (shop) WHERE is_purchase
GROUP BY shop, customer, cutoff, until HAVING min(day) <= cutoff;

CREATE TABLE results AS
SELECT shop, bool_and((population).converged) AS converged,
       sqrt(avg((expected_purchases - actual) ^ 2)) / best AS ratio,
       sum(expected_purchases) / sum(actual) - 1 AS bias
FROM (SELECT shop, btydti_fit_population(history) AS population FROM customers GROUP BY 1) AS fits
JOIN (VALUES ('cdnow_sample', 1.6028), ('grocery', 3.1533), ('online_retail', 2.6062))
     AS peers (shop, best) USING (shop)
JOIN customers USING (shop), btydti_score(population, history, horizon)
GROUP BY shop, best;

SELECT ok(converged AND ratio <= 1.01, shop || ': RMSE within 1% of the best peer''s') FROM results;
SELECT cmp_ok(exp(avg(ln(ratio))), '<', 1::float8, 'better on the whole') FROM results;
SELECT cmp_ok(avg(abs(bias)), '<=', 0.07::float8, 'mean absolute bias') FROM results;

SELECT finish();
ROLLBACK;
