-- Backtests, against the same steps written by hand.
BEGIN;
SELECT no_plan();

\i examples/shop.sql
DELETE FROM orders WHERE customer > 1000;

CREATE TABLE by_hand AS
WITH customers AS (
    SELECT customer, btydti_history(ordered_at, '2026-03-31') AS history,
           count(DISTINCT ordered_at) FILTER (WHERE ordered_at <= '2026-03-31') - 1 AS past,
           count(DISTINCT ordered_at) FILTER (WHERE ordered_at BETWEEN '2026-04-01' AND '2026-10-17')
               AS actual,
           date '2026-03-31' - min(ordered_at) AS age
    FROM orders GROUP BY customer HAVING min(ordered_at) <= '2026-03-31')
SELECT customer, past, actual, model, forecast
FROM customers,
     (SELECT btydti_fit_population(history) AS with_dormancy,
             btydti_fit_population(history, btydti_options(dormancy => false)) AS without
      FROM customers) AS fits,
     LATERAL (VALUES
         ('btydti', (btydti_score(with_dormancy, history, 200)).expected_purchases),
         ('classic', (btydti_score(without, history, 200)).expected_purchases),
         ('per_customer', coalesce((btydti_score(btydti_fit(history), 200)).expected_purchases, 0)),
         ('naive', past / greatest(age, 1)::float8 * 200)) AS forecasts (model, forecast);

CREATE TABLE summary AS
SELECT * FROM btydti_backtest('orders', 'customer', 'ordered_at', '2026-03-31', '2026-10-17');

SELECT ok(summary.customers = hand.customers AND summary.actual = hand.actual
              AND abs(summary.rmse - hand.rmse) + abs(summary.mae - hand.mae)
                  + abs(summary.bias - hand.bias) + abs(rank_correlation - spearman) < 1e-9
              AND abs(top_decile_share - top_share) < 0.01,
          model || ': the summary is that of its definitions')
FROM summary JOIN (
    SELECT model, count(*) AS customers, sum(actual) AS actual,
           sqrt(avg((forecast - actual) ^ 2)) AS rmse, avg(abs(forecast - actual)) AS mae,
           sum(forecast) / sum(actual) - 1 AS bias, corr(by_forecast, by_actual) AS spearman,
           sum(actual) FILTER (WHERE tenth = 1) / sum(actual) AS top_share
    FROM (SELECT *, avg(forecast_row) OVER (PARTITION BY model, forecast) AS by_forecast,
                 avg(actual_row) OVER (PARTITION BY model, actual) AS by_actual
          FROM (SELECT *, row_number() OVER (PARTITION BY model ORDER BY forecast) AS forecast_row,
                       row_number() OVER (PARTITION BY model ORDER BY actual) AS actual_row,
                       ntile(10) OVER (PARTITION BY model ORDER BY forecast DESC) AS tenth
                FROM by_hand) AS numbered) AS ranked
    GROUP BY model) AS hand USING (model);

SELECT results_eq('SELECT model FROM summary',
                  $$VALUES ('btydti'), ('classic'), ('per_customer'), ('naive')$$, 'a row a model');
SELECT is((SELECT model FROM summary ORDER BY rmse LIMIT 1), 'btydti',
          'dormancy wins on a shop that has it');

SELECT results_eq($$
    SELECT past_purchases::bigint, customers, actual::numeric(9, 6), classic::numeric(9, 6)
    FROM btydti_backtest_calibration('orders', 'customer', 'ordered_at', '2026-03-31', '2026-10-17',
                                     max_past_purchases => 4)
    $$, $$
    SELECT least(past, 4), count(*), avg(actual)::numeric(9, 6), avg(forecast)::numeric(9, 6)
    FROM by_hand WHERE model = 'classic' GROUP BY 1 ORDER BY 1
    $$, 'calibration rows are means by past purchases');

CREATE TABLE tracking AS
SELECT * FROM btydti_backtest_tracking('orders', 'customer', 'ordered_at', '2026-03-31',
                                       '2026-10-17', points => 4);
SELECT results_eq('SELECT day, actual FROM tracking', $$
    SELECT day, count(DISTINCT (customer, ordered_at))
    FROM unnest('{2026-05-20,2026-07-09,2026-08-28,2026-10-17}'::date[]) AS day, orders
    WHERE ordered_at BETWEEN '2026-04-01' AND day AND customer IN (SELECT customer FROM by_hand)
    GROUP BY day ORDER BY day
    $$, 'tracking rows count purchase days so far');
SELECT cmp_ok(abs((to_jsonb(tracking) ->> model)::float8 - forecast), '<', 1e-6::float8,
              model || ': tracking ends on the total forecast')
FROM tracking, summary WHERE day = '2026-10-17' AND model <> 'per_customer';

-- The same orders as users keep them, under names that must stay names.
CREATE SCHEMA "Odd shop";
CREATE TABLE "Odd shop"."a""; b" ("Who's %s" uuid, past timestamptz, "cutoff" money);
SET LOCAL timezone = 'Asia/Tokyo';
INSERT INTO "Odd shop"."a""; b"
SELECT md5(customer::text)::uuid, ordered_at + hour * interval '1 hour', amount
FROM orders, unnest('{1,23}'::int[]) AS hour
UNION ALL SELECT md5(customer::text)::uuid, ordered_at + 3, -amount FROM orders
UNION ALL VALUES (NULL::uuid, timestamptz '2026-01-01', 5), (md5('1')::uuid, NULL, 5),
                 (md5('1')::uuid, '-infinity', 5);
SELECT results_eq($$
    SELECT model, customers, actual, rmse::numeric(9, 6)
    FROM btydti_backtest('"Odd shop"."a""; b"', 'Who''s %s', 'past', '2026-03-31', '2026-10-17',
                         amount_column => 'cutoff')
    $$, 'SELECT model, customers, actual, rmse::numeric(9, 6) FROM summary',
    'repeats, refunds, NULLs and odd names change nothing');

CREATE TABLE lone AS SELECT 1 AS customer, date '2026-01-01' AS day;
SELECT is(count(*) FILTER (WHERE actual = 0 AND bias IS NULL AND rank_correlation IS NULL), 4::bigint,
          'with nothing bought afterwards, ratios are NULL')
FROM btydti_backtest('lone', 'customer', 'day', '2026-01-09', '2026-02-01');
SELECT is(count(*), 2::bigint, 'tracking has at most a row a day')
FROM btydti_backtest_tracking('lone', 'customer', 'day', '2026-01-09', '2026-01-11');

SELECT throws_ok('SELECT * FROM btydti_backtest' || call, code, NULL, 'refuses ' || call)
FROM (VALUES
    ($$('lone', 'customer', 'day', '2026-02-01', '2026-02-01')$$, '22023'),
    ($$('lone', 'customer', 'day', '2026-02-01', 'infinity')$$, '22023'),
    ($$('lone', 'customer', 'day', NULL, '2026-02-01')$$, '22004'),
    ($$('lone', 'customer', 'day', '2025-02-01', '2026-02-01')$$, 'P0002'),
    ($$('lone', 'client', 'day', '2026-01-09', '2026-02-01')$$, '42703'),
    ($$('lone', 'day', 'customer', '2026-01-09', '2026-02-01')$$, '42804'),
    ($$_tracking('lone', 'customer', 'day', '2026-01-09', '2026-02-01', points => 0)$$, '22023'),
    ($$_tracking('lone', 'customer', 'day', '2026-02-09', '2026-02-01')$$, '22023'),
    ($$_calibration('lone', 'customer', 'day', '2026-01-09', '2026-02-01', NULL, -1)$$, '22023')
) AS cases (call, code);

SELECT finish();
ROLLBACK;
