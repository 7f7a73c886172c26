-- The spend model.
BEGIN;
SELECT no_plan();
SELECT setseed(0.4);

CREATE FUNCTION gamma_draw(shape int) RETURNS float8 LANGUAGE sql
AS 'SELECT -sum(ln(1 - random())) FROM generate_series(1, shape)';

-- p = 3, q = 4, gamma = 60
CREATE TABLE spenders AS
SELECT id, purchases, gamma_draw(3 * purchases) / purchases / (gamma_draw(4) / 60) AS mean_amount
FROM (SELECT id, CASE WHEN id % 1000 = 0 THEN 300 ELSE 1 + id % 5 END AS purchases
      FROM generate_series(1, 30000) AS id) AS counts;
CREATE TABLE fitted AS SELECT gamma_gamma_prior(purchases, mean_amount) AS prior FROM spenders;

SELECT ok(abs((prior).p - 3) < 0.2 AND abs((prior).q - 4) < 0.2 AND abs((prior).gamma - 60) < 6,
          'simulated parameters are recovered')
FROM fitted;

-- Stirling's series, after a shift to where it is accurate.
CREATE FUNCTION log_gamma(x float8) RETURNS float8 LANGUAGE sql AS $$
    SELECT (x + 3.5) * ln(x + 4) - (x + 4) + 1 / (12 * (x + 4)) - 1 / (360 * (x + 4) ^ 3)
           + 1 / (1260 * (x + 4) ^ 5) - ln(x * (x + 1) * (x + 2) * (x + 3))
$$;
CREATE FUNCTION likelihood(p float8, q float8, g float8) RETURNS float8 LANGUAGE sql AS $$
    SELECT sum(log_gamma(p * x + q) - log_gamma(p * x) - log_gamma(q) + q * ln(g)
               + p * x * ln(x * m) - (p * x + q) * ln(g + x * m))
    FROM spenders AS s (id, x, m)
$$;
SELECT cmp_ok(max(likelihood((prior).p * 1.0005 ^ a, (prior).q * 1.0005 ^ b,
                             (prior).gamma * 1.0005 ^ c)),
              '<', likelihood((prior).p, (prior).q, (prior).gamma), 'no neighbour is more likely')
FROM fitted, generate_series(-1, 1) AS a, generate_series(-1, 1) AS b, generate_series(-1, 1) AS c
WHERE (a, b, c) <> (0, 0, 0) GROUP BY prior;

SELECT ok(abs(scaled.p / (prior).p - 1) < 1e-4 AND abs(scaled.gamma / unit / (prior).gamma - 1) < 1e-4,
          'a currency unit of ' || unit || ' only scales gamma')
FROM fitted, unnest('{1e-30,1e30}'::float8[]) AS unit,
     LATERAL (SELECT (gamma_gamma_prior(purchases, mean_amount * unit)).*
              FROM spenders) AS scaled;
SELECT is(gamma_gamma_prior(purchases, mean_amount), (TABLE fitted), 'rows without data are skipped')
FROM (SELECT purchases, mean_amount FROM spenders
      UNION ALL VALUES (0, NULL::float8), (0, 0), (NULL, 5), (2, NULL)) AS dirty;
SELECT is(gamma_gamma_prior(purchases, mean_amount ORDER BY random()), (TABLE fitted),
          'row order changes no digit')
FROM spenders;
SELECT cmp_ok(abs((gamma_gamma_prior(purchases, mean_amount)).q /
                  (gamma_gamma_prior(purchases, mean_amount + copy * 1e-9)).q - 1),
              '<', 1e-4::float8, 'equal customers each count')
FROM spenders, generate_series(1, CASE WHEN mean_amount > 30 THEN 3 ELSE 1 END) AS copy;
SELECT is(gamma_gamma_prior(0, NULL), NULL, 'no data, no prior');

SELECT cmp_ok(abs(gamma_gamma_mean(gamma_gamma_model(6, 4, 15), purchases, mean_amount) - expected),
              '<', 1e-12::float8, format('the mean after %L purchases of %L', purchases, mean_amount))
FROM (VALUES (2, 50, 0.2 * 30 + 0.8 * 50), (0, NULL, 30), (0, 0, 30), (NULL, NULL, 30))
     AS cases (purchases, mean_amount, expected);
SELECT is(gamma_gamma_mean(NULL, 1, 1), NULL, 'no prior, no mean');

SELECT ok(mean BETWEEN 1 AND 1000, 'a one-time buyer has a finite mean at q = ' || q)
FROM unnest('{0.01,0.5,1,1.0000001}'::float8[]) AS q,
     gamma_gamma_mean(gamma_gamma_model(2, q, 10), 0, NULL) AS mean;
SELECT ok((prior).q < 1 AND gamma_gamma_mean(prior, 0, NULL) < 1e4, 'so too under a fitted heavy tail')
FROM (SELECT gamma_gamma_prior(purchases, mean_amount / random() ^ 2) AS prior FROM spenders) AS fit;

-- The likelihood has no maximum on these.
SELECT cmp_ok(abs(gamma_gamma_mean(gamma_gamma_prior(purchases, 9.99), 0, NULL) - 9.99), '<',
              1e-3::float8, format('%s customers who all pay one price', count(*)))
FROM spenders WHERE id <= 501 GROUP BY id = 1;
SELECT cmp_ok(abs(gamma_gamma_mean(gamma_gamma_prior(purchases, 5 * 2 ^ (id % 3)), 1, 20) - 20), '<',
              1::float8, 'customers who each keep to a price')
FROM spenders;
SELECT is_empty($$
    SELECT FROM spenders WHERE id <= 900 GROUP BY id / 3
    HAVING NOT gamma_gamma_mean(gamma_gamma_prior(purchases, mean_amount), 1, avg(mean_amount))
               BETWEEN min(mean_amount) * 0.99 AND max(mean_amount) * 1.01
    $$, 'groups of three give means within their data');

SELECT throws_ok('SELECT ' || call, code, NULL, 'refuses ' || call)
FROM (VALUES
    ('gamma_gamma_prior(-1, 5)', '22023'), ('gamma_gamma_prior(1, 0)', '22023'),
    ('gamma_gamma_prior(1, ''NaN'')', '22023'), ('gamma_gamma_prior(''Infinity'', 1)', '22023'),
    ('gamma_gamma_prior(1, 1e51)', '22023'), ('gamma_gamma_model(1, 0, 1)', '22023'),
    ('gamma_gamma_mean(''(1,,1)'', 1, 1)', '22004'), ('gamma_gamma_mean(''(1,-2,1)'', 1, 1)', '22023'),
    ('gamma_gamma_mean(''(1,2,1)'', 1, -5)', '22023'),
    ('gamma_gamma_mean(''(1e300,2,1e300)'', 0, NULL)', '22003')) AS cases (call, code);

SELECT finish();
ROLLBACK;
