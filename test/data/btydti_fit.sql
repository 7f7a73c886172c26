-- Fits on three real order logs.
BEGIN;
SELECT no_plan();

\i test/data/order_logs.psql

CREATE TABLE histories AS
SELECT shop, btydti_history(day, cutoff) AS calibration, btydti_history(day, until) AS whole
FROM orders JOIN shops USING (shop) WHERE is_purchase
GROUP BY shop, customer;

SELECT unnest(ARRAY[
       ok(bool_and(converged), shop || ': every default fit converges'),
       cmp_ok(avg((p > 0.9)::int) FILTER (WHERE purchases > 0), '<', 0.01,
              shop || ': under 1% of repeat buyers get p > 0.9')])
FROM histories, unnest(ARRAY[calibration, whole]) AS history, btydti_fit(history)
GROUP BY shop ORDER BY shop;

SELECT unnest(ARRAY[
       ok(abs(log_likelihood + 14586.827) < 0.001 AND converged, 'CDNOW: the flat pooled optimum'),
       ok(abs(p - 0.0204) < 1e-4 AND abs(s1 - 0.0117) < 1e-4 AND s2 < 1e-5
              AND abs(r - 0.00195) < 2e-5 AND abs(pi - 0.408) < 2e-3, 'CDNOW: its parameters')])
FROM (SELECT (btydti_fit_pooled(calibration, btydti_options('flat'))).*
      FROM histories WHERE shop = 'cdnow_sample') AS fit;

SELECT finish();
ROLLBACK;
