\set SHOW_CONTEXT never
CREATE TABLE sales (buyer integer, day date, note text, amount numeric);
INSERT INTO sales
SELECT buyer, date '2026-01-01' + (buyer * n * n) % 200, NULL, 10 + buyer * n % 17
FROM generate_series(1, 50) AS buyer, generate_series(1, 1 + buyer % 6) AS n;

SELECT btydti_register('sales', 'sales', 'Buyer', 'day');
SELECT btydti_register('sales', 'sales', 'buyer', 'note');
SELECT btydti_register('sales', 'sales', 'buyer', 'day', 'note');
SELECT btydti_register('sales', 'sales', 'buyer', 'day', horizon => 0);
SELECT btydti_register('sales', 'sales', 'buyer', 'day', annual_discount => 'NaN');
SELECT btydti_register('sales', 'sales', 'buyer', 'day', time_zone => 'Atlantis');
SELECT btydti_register(repeat('s', 49), 'sales', 'buyer', 'day');
SELECT btydti_register(repeat('s', 48), 'sales', 'buyer', 'day');
SELECT btydti_unregister(repeat('s', 48), drop_scores => true);

CREATE TABLE sales_scores (mine text);
SELECT btydti_register('sales', 'sales', 'buyer', 'day');
DROP TABLE sales_scores;

SELECT btydti_register('sales', 'sales', 'buyer', 'day', 'amount');
SELECT btydti_register('sales', 'sales', 'buyer', 'day', 'amount');
SELECT btydti_schedule('sales', '0 3 * * *');
SELECT btydti_unschedule('sales');
SELECT name, scores, status FROM btydti_status;

CALL btydti_refit('sale');
CALL btydti_refit('sales', date '2026-07-31');
CALL btydti_refit('sales', date '2025-12-31');
CALL btydti_refit('sales', date 'infinity');
SELECT status, error, scores_run, customers, periods_since_last_order, source_is_stale
FROM btydti_status;

SELECT btydti_unregister('sales', drop_scores => true);
DROP TABLE sales;
