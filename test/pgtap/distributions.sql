-- Summaries, comparisons, predictions and priors against closed forms and each other.
BEGIN;
SELECT no_plan();

CREATE FUNCTION near(got float8, expected float8, name text, tolerance float8 DEFAULT 1e-9)
RETURNS text LANGUAGE sql AS
    $$ SELECT cmp_ok(abs(got - expected), '<=', tolerance * abs(expected), name) $$;

SELECT near(got, expected, name) FROM (VALUES
    (dist_mean(beta_dist(2, 6)), 0.25, 'beta mean'),
    (dist_sd(beta_dist(2, 6)), sqrt(1 / 48.0), 'beta sd'),
    (dist_mode(beta_dist(2, 6)), 1 / 6.0, 'beta mode'),
    (dist_mode(beta_dist(2, 0.5)), 1, 'beta mode at an edge'),
    (dist_pdf(beta_dist(1, 5), 0), 5, 'beta density at an edge'),
    (dist_mean(gamma_dist(4, 3)) + dist_sd(gamma_dist(4, 3)) + dist_mode(gamma_dist(4, 3)), 27, 'gamma moments'),
    (dist_cdf(gamma_dist(2, 3), 6), 1 - 3 * exp(-2.0), 'gamma cdf'),
    (dist_quantile(normal_dist(1, 2), 0.975), 1 + 2 * 1.959963984540054, 'normal quantile'),
    (dist_quantile(student_t_dist(1, 0, 1), 0.9), tan(0.4 * pi()), 'Cauchy quantile'),
    (dist_cdf(student_t_dist(2, 1, 2), 3), 0.5 + 0.5 / sqrt(3), 't cdf'),
    (dist_sd(normal_inverse_gamma_dist(0, 2, 3, 16)), 2, 'sd of an unknown mean'),
    (dist_mean(precision_marginal(normal_inverse_gamma_dist(0, 2, 3, 12))), 0.25, 'precision'),
    ((credible_interval(gamma_dist(1, 1), 0.9, 'hdi')).upper, ln(10), 'hdi from the lower edge'),
    ((credible_interval(beta_dist(2, 1), 0.75, 'hdi')).lower, 0.5, 'hdi from the upper edge'),
    (prob_greater(beta_dist(0.001, 1), beta_dist(0.003, 1)), 0.25, 'shapes whose mass underflows'),
    (prob_greater(beta_dist(1, 300), beta_dist(100, 1)), (factorial(300) * factorial(100) * 1e100 / factorial(400))::float8 / 1e100,
     'a probability of 4e-97'),
    (prob_greater(student_t_dist(1, 3, 1), student_t_dist(1, 0, 2)), 0.75, 'Cauchy difference'),
    (expected_loss(beta_dist(1, 1), beta_dist(1, 1)), 1 / 6.0, 'uniform loss'),
    (expected_loss(normal_dist(0, 3), normal_dist(0, 4)), 5 / sqrt(2 * pi()), 'normal loss'),
    (expected_loss(student_t_dist(1.5, 0, 1e-12), student_t_dist(1.5, 0, 1)),
     3 * dist_pdf(student_t_dist(1.5, 0, 1), 0), 'loss under a heavy tail'),
    ((lift_interval(gamma_dist(1, 2), gamma_dist(1, 1), 0.9)).upper, 37, 'lift of exponentials'),
    ((lift_interval(beta_dist(1, 1), beta_dist(1, 1), 0.9)).lower, -0.9, 'lift of uniforms'),
    ((lift_interval(normal_dist(0, 1), normal_dist(0, 1), 0.5)).lower, -2, 'lift of either sign'),
    ((lift_interval(normal_dist(12, 1), normal_dist(10, 0))).upper, 0.3959963984540054, 'lift over a certainty'),
    (predictive_pdf(beta_dist(1, 1), 3, 9), 0.1, 'beta-binomial mass'),
    (predictive_cdf(beta_dist(1, 1), 299999999, 999999999), 0.3, 'beta-binomial cdf, a billion trials'),
    (predictive_quantile(beta_dist(1, 1), 0.3, 9), 2, 'beta-binomial quantile on a step'),
    (predictive_pdf(gamma_dist(1, 1), 2, 3), 9 / 64.0, 'negative binomial mass'),
    (predictive_cdf(gamma_dist(1, 1), 2, 3), 37 / 64.0, 'negative binomial cdf'),
    (predictive_quantile(gamma_dist(1, 1), 0.99), 6, 'negative binomial quantile'),
    (predictive_pdf(gamma_dist(1e15, 2e-15), 3), 8 / 6.0 * exp(-2.0), 'Poisson limit'),
    (predictive_quantile(normal_dist(1, 3), 0.975, 4), 1 + 5 * 1.959963984540054, 'next measurement'),
    (predictive_duration_quantile(gamma_dist(2, 0.5), 0.75), 2, 'next duration'),
    (predictive_duration_cdf(gamma_dist(2, 0.5), 2), 0.75, 'next duration''s cdf')
) AS cases (got, expected, name);

SELECT near(sum(predictive_pdf(beta_dist(3.5, 9), k, 20000)), predictive_cdf(beta_dist(3.5, 9), top, 20000),
            'cdf sums the masses up to ' || top)
FROM unnest(ARRAY[50, 6000]) AS top, generate_series(0, top) AS k GROUP BY top;

SELECT format($$SELECT near(sum(dist_pdf(%s, (i + 0.5) / 1000)) / 1000, 1, '%1$s integrates to 1')
                FROM generate_series(-20000, 20000) AS i$$, d)
FROM unnest(ARRAY['beta_dist(7.5, 30)', 'gamma_dist(6.5, 0.2)', 'normal_dist(1, 2)',
                  'student_t_dist(9, 1, 0.1)']) AS d \gexec

SELECT setseed(0.3);
CREATE TABLE arms AS
SELECT beta_dist(1.1 + 10 ^ (4 * random()), 1.1 + 10 ^ (4 * random())) AS d
FROM generate_series(0, 299) AS i;
SELECT cmp_ok(max(abs(dist_pdf(d, lower) / dist_pdf(d, upper) - 1) + abs(dist_cdf(d, upper) - dist_cdf(d, lower) - 0.8)),
              '<', 1e-7::float8, 'an hdi holds its level between equal densities')
FROM arms, credible_interval(d, 0.8, 'hdi');

-- The greatest of Beta(k, 1) variables is Beta(sum of k, 1).
CREATE VIEW powers AS SELECT k, beta_dist(k, 1) AS d FROM unnest('{0.001, 0.5, 3, 40, 41}'::float8[]) AS k;
SELECT near(prob_best(d) OVER (), k / 84.501, 'prob_best, shape ' || k) FROM powers;
SELECT near(expected_loss(d) OVER (), 84.501 / 85.501 - k / (1 + k), 'loss, shape ' || k) FROM powers;
SELECT results_eq('SELECT round(prob_best(d) OVER ()::numeric, 9) FROM unnest(ARRAY[normal_dist(1, 0), NULL,
                       normal_dist(1, 0), normal_dist(1, 2), normal_dist(0, 0)]) WITH ORDINALITY AS u (m, s, n),
                       LATERAL (SELECT normal_dist(m, s)) AS arm (d)',
                  ARRAY[0.25, NULL, 0.25, 0.5, 0], 'certain arms share a tie, and NULL stands aside');

SELECT setseed(0.4);
CREATE TABLE draws AS SELECT dist_sample(gamma_dist(0.5, 2)) AS x FROM generate_series(1, 20000);
SELECT near(avg(x), 1, 'draws have the mean', 0.04) FROM draws;
SELECT setseed(0.4);
SELECT is(dist_sample(gamma_dist(0.5, 2)), (SELECT x FROM draws LIMIT 1), 'draws follow setseed');

-- Evidence is the product of each row's prediction from those before it.
CREATE TABLE data AS SELECT i, i * 7 % 5 AS x, 4 + i % 3 AS n FROM generate_series(0, 12) AS i;
SELECT format($$
    SELECT near((SELECT %1$s_log_marginal(%2$s, %3$s) FROM data), sum(ln(%4$s)), '%1$s: evidence')
    FROM (SELECT *, coalesce(%1$s_posterior(%2$s, %3$s) OVER (ORDER BY i ROWS UNBOUNDED PRECEDING
                                                              EXCLUDE CURRENT ROW), %3$s) AS d
          FROM data) AS steps;
    SELECT near(dist_sd(%5$s), (SELECT dist_sd(%5$s) FROM (SELECT %1$s_posterior(%2$s, %3$s) FROM data) AS one (d)),
                '%1$s: two batches equal one', 1e-14)
    FROM (SELECT %1$s_posterior(%2$s, (SELECT %1$s_posterior(%2$s, %3$s) FROM data WHERE i < 4))
          FROM data WHERE i >= 4) AS two (d)
$$, model, columns, prior, next, summarised)
FROM (VALUES
    ('beta_binomial', 'x, n', 'beta_dist(2, 3)', 'predictive_pdf(d, x, n)', 'd'),
    ('gamma_poisson', 'x, n', 'gamma_dist(2, 3)', 'predictive_pdf(d, x, n)', 'd'),
    ('gamma_exponential', 'n, x > 0', 'gamma_dist(2, 3)',
     'CASE WHEN x > 0 THEN predictive_duration_pdf(d, n) ELSE 1 - predictive_duration_cdf(d, n) END', 'd'),
    ('normal_normal', 'x, n', 'normal_dist(2, 3)', 'predictive_pdf(d, x, n)', 'd'),
    ('normal_inverse_gamma', 'x', 'normal_inverse_gamma_dist(1, 2, 3, 4)', 'predictive_pdf(d, x)', 'd'),
    ('dirichlet_categorical', 'x', 'dirichlet_dist(''{4, 3, 2, 1, 0}'', ''{1, 2, 3, 4, 0.5}'')',
     '(dist_mean(d))[x + 1]', 'dirichlet_marginal(d, ''2'')')
) AS models (model, columns, prior, next, summarised) \gexec

SELECT results_eq($$SELECT * FROM dirichlet_marginals((SELECT dirichlet_categorical_posterior(label, n)
                    FROM (VALUES ('b', 2), ('a', 1), (NULL, 9), ('b', 3)) AS seen (label, n)))$$,
                  $$VALUES ('a', beta_dist(2, 6)), ('b', beta_dist(6, 2))$$, 'Dirichlet marginals');
SELECT near(avg((dist_sample(dirichlet_dist('{a, b}', '{0.001, 0.003}')))[1]), 0.25, 'Dirichlet draws', 0.06)
FROM generate_series(1, 20000);
SELECT throws_ok(format('SELECT dist_mean(ROW(%s)::dirichlet_dist)', fields), '22023', NULL, fields)
FROM unnest(ARRAY[$$'{}', '{}'$$, $$'{a, a}', '{1, 1}'$$, $$'{a}', '{1, 1}'$$, $$'{a}', '{NaN}'$$,
                  $$'{{a}}', '{{1}}'$$, $$'{NULL}', '{1}'$$]) AS fields;

SELECT near(dist_mean(beta_binomial_posterior(9, 10, (SELECT beta_binomial_prior(3, 10) FROM data))), 0.3,
            'beta: no overdispersion pools completely');
SELECT near(dist_mean(gamma_poisson_posterior(9, 1, (SELECT gamma_poisson_prior(2 * n, n) FROM data))), 2,
            'gamma: no overdispersion pools completely');
SELECT is(credible_interval(normal_normal_prior(x, 9), method => 'hdi'), (2, 2)::dist_interval,
          'normal: no overdispersion pools completely') FROM data WHERE i < 10;
SELECT near((normal_normal_prior(x, 1)).sd, 1, 'normal: variance less the errors''') FROM data WHERE i < 10;
SELECT cmp_ok(dist_mean(beta_binomial_prior(0, n)), '<', 0.01::float8, 'no successes at all') FROM data;

-- No neighbour of a fitted prior is likelier, whatever the counts' size.
CREATE TABLE units AS
SELECT trial, n, round(n * dist_sample(beta_dist(trial % 7 + 0.2, 9))) AS x
FROM (SELECT trial, ceil(10 ^ (random() * (2 + trial % 8))) FROM generate_series(1, 56) AS trial,
      generate_series(1, 25)) AS sizes (trial, n);
SELECT is_empty(format($$
    SELECT trial FROM (
        SELECT trial, u, v, sum(ln(predictive_pdf(%2$s(a * u, b * v), x, n))) AS evidence
        FROM units JOIN (SELECT trial, (%1$s_prior(x, n)).* FROM units GROUP BY trial) AS fit (trial, a, b) USING (trial),
             unnest('{0.999, 1, 1.001}'::float8[]) AS u, unnest('{0.999, 1, 1.001}'::float8[]) AS v
        GROUP BY trial, u, v) AS tried
    GROUP BY trial HAVING max(evidence) > max(evidence) FILTER (WHERE u = 1 AND v = 1) + 1e-9
$$, model, dist), model || '_prior is a maximum')
FROM (VALUES ('beta_binomial', 'beta_dist'), ('gamma_poisson', 'gamma_dist')) AS models (model, dist);

-- Thousands of different units, so that the digests interpolate.
CREATE TABLE many AS
SELECT n, round(n * dist_sample(beta_dist(3, 9))) AS x, 3 * random() AS estimate, 0.1 + random() AS error
FROM (SELECT ceil(10 ^ (1 + 2 * random())) FROM generate_series(1, 5000)) AS sizes (n);
SELECT unnest(ARRAY[
    near((gamma_poisson_prior(x, n * unit)).shape, (gamma_poisson_prior(x, n)).shape,
         format('gamma: exposure in units of %s', unit)),
    near((normal_normal_prior(estimate * unit, error * unit)).sd / unit,
         (normal_normal_prior(estimate, error)).sd, format('normal: in units of %s', unit))])
FROM many, unnest('{1e-90, 0.7, 1e90}'::float8[]) AS unit GROUP BY unit;
SELECT near((normal_normal_prior(1e9 + estimate, error)).sd,
            (normal_normal_prior(1e9 + estimate - 1e9, error)).sd, 'normal: far from 0') FROM many;
SELECT near((normal_normal_prior(estimate * 1e99, error * 1e-99)).sd, stddev_pop(estimate) * 1e99,
            'normal: errors that are nothing beside the spread') FROM many;

SELECT finish();
ROLLBACK;
