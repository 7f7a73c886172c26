-- The queries of examples/demo, on the tables of examples/shop.sql.

\echo '\n== Conversion rates: a posterior for each variant\n'
\set ECHO queries
SELECT variant, beta_binomial_posterior(conversions, visits)
FROM traffic GROUP BY variant ORDER BY variant;
\set ECHO none

\echo '== One model a customer, from a row for every day\n'
\set ECHO queries
SELECT customer, (fit).p::numeric(4, 3), (fit).p_alive::numeric(3, 2),
       (fit).p_dormant::numeric(3, 2), (fit).p_dead::numeric(3, 2)
FROM (SELECT customer, btydti_fit(purchased ORDER BY day) AS fit
      FROM events GROUP BY customer) AS fits
ORDER BY customer LIMIT 5;
\set ECHO none

\echo '== The same, straight from orders\n'
\set ECHO queries
SELECT customer, (fit).p::numeric(4, 3), (fit).p_alive::numeric(3, 2),
       (fit).p_dormant::numeric(3, 2), (fit).p_dead::numeric(3, 2)
FROM (SELECT customer, btydti_fit(btydti_history(ordered_at, date '2026-12-31')) AS fit
      FROM orders GROUP BY customer) AS fits
ORDER BY customer LIMIT 5;
\set ECHO none

\echo '== What the whole customer base teaches\n'
\set ECHO queries
CREATE TABLE customers AS
SELECT customer, btydti_history(ordered_at, date '2026-12-31') AS history,
       count(DISTINCT ordered_at) AS days, sum(amount) / count(DISTINCT ordered_at) AS mean_amount
FROM orders GROUP BY customer;

CREATE TABLE models AS
SELECT btydti_fit_population(history) AS population, gamma_gamma_prior(days, mean_amount) AS spend
FROM customers;

SELECT quantity, trim_scale(value::numeric(12, 3)) AS value, meaning
FROM models, btydti_population_summary(population);
\set ECHO none

\echo '== The win-back list: probably dormant rather than gone, and worth the most\n'
\set ECHO queries
CREATE VIEW win_back AS
SELECT customer, btydti_purchases(history) AS purchases, btydti_silence(history) AS days_silent,
       p_dormant::numeric(3, 2), p_dead::numeric(3, 2),
       btydti_clv(population, history, gamma_gamma_mean(spend, days, mean_amount),
                  annual_discount => 0.1)::numeric(10, 0) AS lifetime_value
FROM models, customers, btydti_score(population, history)
WHERE p_dormant > 0.5;

SELECT * FROM win_back ORDER BY lifetime_value DESC LIMIT 10;
\set ECHO none

\echo '== Backtest: fit to the end of June, and forecast the next six months\n'
\set ECHO queries
SELECT model, actual, round(forecast) AS forecast, rmse::numeric(5, 2), mae::numeric(5, 2),
       bias::numeric(5, 2), rank_correlation::numeric(3, 2), top_decile_share::numeric(3, 2)
FROM btydti_backtest('orders', 'customer', 'ordered_at', '2026-06-30', '2026-12-31');
\set ECHO none

-- The rows behind the charts.
\pset format csv
SELECT * FROM btydti_backtest_tracking('orders', 'customer', 'ordered_at', '2026-06-30', '2026-12-31')
\g build/demo/tracking.csv

SELECT * FROM btydti_backtest_calibration('orders', 'customer', 'ordered_at', '2026-06-30',
                                          '2026-12-31', max_past_purchases => 12)
\g build/demo/calibration.csv

SELECT day, purchased::int, p_alive, p_dormant, p_dead
FROM models,
     (SELECT history FROM win_back JOIN customers USING (customer)
      WHERE btydti_periods(history) > 600 AND days_silent > 90
      ORDER BY lifetime_value DESC LIMIT 1) AS chosen,
     btydti_decode(population, history)
\g build/demo/timeline.csv
