-- Every function on distributions, from shapes of 1e-3 to 1e12 and out to the limits of float8:
-- each result is in its range, so none is NaN, and the identities between them hold.
BEGIN;
SELECT no_plan();
\getenv valgrind VALGRIND
\if :{?valgrind} \else
SET statement_timeout = '60s';
\endif

CREATE TABLE shapes (v, ordinary) AS
SELECT v, v BETWEEN 1e-3 AND 1e12
FROM unnest('{1e-150, 1e-20, 1e-3, 0.5, 1, 1.001, 3, 1e3, 5e8, 1e12, 1e25, 1e150}'::float8[]) AS v;
CREATE TABLE scales (v, ordinary) AS
SELECT v, v BETWEEN 1e-3 AND 1e12
FROM unnest('{5e-324, 1e-300, 1e-3, 1, 1e12, 1.7976931348623157e308}'::float8[]) AS v;
CREATE TABLE places (v, ordinary) AS
SELECT v, abs(v) <= 1 FROM unnest('{-1.7976931348623157e308, -1, 0, 5e-324, 1e12, 1e308}'::float8[]) AS v;
CREATE TABLE probs AS
SELECT unnest('{0, 5e-324, 1e-300, 1e-12, 0.025, 0.5, 0.9, 0.999999999999, 1}'::float8[]) AS p;
CREATE TABLE points AS
SELECT v AS x FROM places UNION SELECT unnest('{-inf, 1e-300, 0.3, 0.9999999999999999, 1, 7, inf}'::float8[]);

CREATE TABLE beta AS
SELECT beta_dist(a.v, b.v) AS d, a.ordinary AND b.ordinary AS ordinary FROM shapes AS a, shapes AS b;
CREATE TABLE gamma AS
SELECT gamma_dist(a.v, b.v) AS d, a.ordinary AND b.ordinary AS ordinary FROM shapes AS a, scales AS b;
CREATE TABLE normal AS
SELECT normal_dist(a.v, b.v) AS d, a.ordinary AND b.ordinary AS ordinary
FROM places AS a, (TABLE scales UNION SELECT 0, false) AS b;
CREATE TABLE student AS
SELECT student_t_dist(df.v, a.v, b.v) AS d, df.ordinary AND a.ordinary AND b.ordinary AS ordinary
FROM shapes AS df, places AS a, scales AS b;
CREATE TABLE sample AS
SELECT normal_inverse_gamma_dist(1, w.v, a.v, b.v) AS d, w.ordinary AND a.ordinary AND b.ordinary AS ordinary
FROM shapes AS w, shapes AS a, scales AS b WHERE w.v IN (1e-150, 3, 1e150);

-- Pairs and triples for the comparisons: a fixed sample of each family's.
CREATE VIEW beta_arms AS TABLE beta;
CREATE VIEW gamma_arms AS TABLE gamma;
CREATE VIEW normal_arms AS TABLE normal;
CREATE VIEW student_arms AS SELECT * FROM student WHERE (d).df >= 0.1;
CREATE VIEW sample_arms AS SELECT * FROM sample WHERE (d).shape >= 0.05;
CREATE TABLE families AS SELECT unnest('{beta, gamma, normal, student, sample}'::text[]) AS family;
SELECT format('CREATE TABLE %1$s_pairs AS SELECT a.d AS a, b.d AS b
               FROM %1$s_arms AS a, %1$s_arms AS b
               ORDER BY md5(a.d::text || b.d::text) LIMIT 1200', family) FROM families \gexec

-- NaN sorts above infinity, so it fails every upper bound.
SELECT is_empty(format(query || ' LIMIT 4', family), family || ': ' || name)
FROM families, (VALUES
    ('moments', $$SELECT d FROM %s WHERE (coalesce(dist_mean(d), 0) <= 'inf'
                  AND dist_sd(d) BETWEEN 0 AND 'inf' AND dist_mode(d) <= 'inf'
                  AND dist_sample(d) <= 'inf') IS NOT TRUE$$),
    ('pdf and cdf', $$SELECT d, x FROM %s, points
                      WHERE NOT (dist_pdf(d, x) BETWEEN 0 AND 'inf' AND dist_cdf(d, x) BETWEEN 0 AND 1)$$),
    ('quantiles rise', $$SELECT * FROM (SELECT d, p, q, lag(q) OVER (PARTITION BY d ORDER BY p)
                                        FROM %s, probs, dist_quantile(d, p) AS q) AS quantiles
                         WHERE q = 'NaN' OR q < lag AND p > 1e-300$$),
    ('cdf inverts quantile', $$SELECT d, p FROM %s, probs, dist_quantile(d, p) AS q
                               WHERE ordinary AND p >= 1e-12 AND abs(q) BETWEEN 1e-280 AND 1e300
                                 AND NOT (dist_cdf(d, q - abs(q) * 1e-13) <= p * (1 + 1e-10)
                                          AND dist_cdf(d, q + abs(q) * 1e-13) >= p * (1 - 1e-10))$$),
    ('intervals', $$SELECT d, p, method, i FROM %s, probs, unnest('{hdi, equal_tailed}'::text[]) AS method,
                           LATERAL credible_interval(d, least(greatest(p, 1e-3), 1 - 1e-15), method) AS i
                    WHERE NOT i.upper BETWEEN i.lower AND 'inf'$$),
    ('prob_greater', $$SELECT a, b FROM %s_pairs
                       WHERE NOT (prob_greater(a, b) BETWEEN 0 AND 1
                                  AND abs(prob_greater(a, b) + prob_greater(b, a) - 1) < 1e-9)$$),
    ('expected_loss', $$SELECT a, b FROM %s_pairs WHERE NOT expected_loss(a, b) BETWEEN 0 AND 'inf'$$),
    ('lift_interval', $$SELECT a, b, i FROM (SELECT * FROM %s_pairs LIMIT 60) AS few, lift_interval(a, b) AS i
                        WHERE NOT i.upper BETWEEN i.lower AND 'inf'$$),
    ('windows', $$SELECT array_agg(a) FROM (
                      SELECT a, n / 3 AS contest, prob_best(a) OVER w, expected_loss(a) OVER w
                      FROM (SELECT a, row_number() OVER () AS n FROM %s_pairs) AS arms
                      WINDOW w AS (PARTITION BY n / 3)) AS contests
                  GROUP BY contest HAVING NOT (abs(sum(prob_best) - 1) < 1e-12 AND min(prob_best) >= 0
                                               AND min(expected_loss) >= 0 AND max(expected_loss) <= 'inf')$$)
) AS checks (name, query);

SELECT is_empty(format($$
    SELECT d, x, size FROM %s, points, unnest(%L::float8[]) AS size WHERE (x < 2 ^ 53 OR x = 'inf')
    AND NOT (%3$s_pdf(d, x %4$s) BETWEEN 0 AND 'inf' AND %3$s_cdf(d, x %4$s) BETWEEN 0 AND 1)
    UNION ALL
    SELECT d, p, size FROM %1$s, probs, unnest(%2$L::float8[]) AS size
    WHERE p IN (0, 1e-12, 0.9, 1) AND NOT %3$s_quantile(d, p %4$s) <= 'inf' LIMIT 4
$$, family, sizes, prefix, size), family || ': ' || prefix)
FROM (VALUES ('beta', '{0, 7, 2e12}', 'predictive', ', size'),
             ('gamma', '{0, 1e-150, 1, 1e150}', 'predictive', ', size'),
             ('gamma', '{1}', 'predictive_duration', ''),
             ('normal', '{1e-100, 1, 1e100}', 'predictive', ', size'),
             ('sample', '{1}', 'predictive', '')) AS models (family, sizes, prefix, size);

-- Aggregates may refuse extremes, but with a reason.
CREATE FUNCTION is_sound(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE result text;
BEGIN
    EXECUTE query INTO result;
    RETURN coalesce(result NOT LIKE '%NaN%', true);
EXCEPTION WHEN invalid_parameter_value OR numeric_value_out_of_range THEN
    RETURN true;
END $$;
CREATE TABLE amounts AS SELECT unnest('{0, 5e-324, 1e-90, 1e-3, 1, 1e12, 1e90, 1e308}'::float8[]) AS v;

SELECT is_empty(format($$
    SELECT x.v, y.v, d FROM amounts AS x, amounts AS y,
         (SELECT d FROM %s ORDER BY md5(d::text) LIMIT %s) AS priors
    WHERE NOT is_sound(format('SELECT %s FROM (VALUES (%%L::float8, %%L::float8), (1, 3), (0, 2)) AS v (x, y),
                               (SELECT %%L::%%s) AS prior (d)', x.v, y.v, d, pg_typeof(d))) LIMIT 4
$$, family, priors, call), call)
FROM (SELECT family, 25, model || suffix || arguments
      FROM (VALUES ('beta', 'beta_binomial', '(x, y, d)'), ('gamma', 'gamma_poisson', '(x, y, d)'),
                   ('gamma', 'gamma_exponential', '(x, y > 1, d)'), ('normal', 'normal_normal', '(x, y, d)'),
                   ('sample', 'normal_inverse_gamma', '(x, d)')) AS models (family, model, arguments),
           unnest('{_posterior, _log_marginal}'::text[]) AS suffix
      UNION ALL SELECT 'beta', 1, model || '_prior(x, y)'
      FROM unnest('{beta_binomial, gamma_poisson, normal_normal}'::text[]) AS model
) AS calls (family, priors, call);

SELECT finish();
ROLLBACK;
