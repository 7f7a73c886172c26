-- The spend model against Fader and Hardie's (2013) fit to CDNOW.
BEGIN;
SELECT plan(1);

\i test/data/order_logs.psql

SELECT is(ROW((prior).p::numeric(4, 2), (prior).q::numeric(4, 2), (prior).gamma::numeric(4, 2))::text,
          '(6.25,3.74,15.44)', 'CDNOW, over repeat purchase days')
FROM (SELECT gamma_gamma_prior(purchases, mean_amount) AS prior
      FROM (SELECT count(*) FILTER (WHERE is_repeat) AS purchases,
                   avg(amount) FILTER (WHERE is_repeat) AS mean_amount
            FROM (SELECT customer, sum(amount) AS amount,
                         day > min(day) OVER (PARTITION BY customer) AS is_repeat
                  FROM orders JOIN shops USING (shop) WHERE shop = 'cdnow_sample' AND day <= cutoff
                  GROUP BY customer, day) AS days
            GROUP BY customer) AS customers) AS fit;

SELECT finish();
ROLLBACK;
