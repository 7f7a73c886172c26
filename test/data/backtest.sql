-- Backtests see the same customers and outcomes as the published holdouts.
BEGIN;
SELECT plan(1);

\i test/data/order_logs.psql

CREATE VIEW cdnow_sample AS SELECT * FROM orders WHERE shop = 'cdnow_sample';
CREATE VIEW grocery AS SELECT * FROM orders WHERE shop = 'grocery';
CREATE VIEW online_retail AS SELECT * FROM orders WHERE shop = 'online_retail';

SELECT results_eq($$
    SELECT customers::int, actual::int
    FROM shops, btydti_backtest(shop, 'customer', 'day', cutoff, until,
                                CASE shop WHEN 'online_retail' THEN 'amount' END)
    WHERE model = 'btydti' ORDER BY shop
    $$, 'VALUES (2357, 1882), (1525, 3389), (2754, 6988)', 'the three logs, as they are');

SELECT finish();
ROLLBACK;
