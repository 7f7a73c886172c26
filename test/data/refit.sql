-- UCI Online Retail as it comes: rows with no customer, refunds and zero amounts.
BEGIN;
SELECT plan(3);
CREATE TABLE retail (customer integer, day date, amount numeric);
\copy retail from program 'cat "$CONJHMM_DATA"/online_retail.csv' csv header

SELECT btydti_register('retail', 'retail', 'customer', 'day', 'amount') \gset
CALL btydti_refit('retail', date '2011-12-09');
SELECT results_eq(
    'SELECT converged, rows_without_customer, rows_not_purchases FROM btydti_runs',
    'SELECT true, 3710::bigint, count(customer) FROM retail WHERE amount <= 0',
    'the fit converges, and the rows left out are counted');
SELECT ok(bool_and((clv BETWEEN 0 AND 1e9 AND p_purchase BETWEEN 0 AND 1) IS TRUE),
          'every score is a number in range') FROM retail_scores;

CALL btydti_refit('retail', date '2011-06-05');
SELECT is(count(*), 2754::bigint, 'an earlier day scores those who had bought by then')
FROM retail_scores;

SELECT finish();
ROLLBACK;
