-- Every plan shape gives the posteriors and fitted priors of a plain serial scan, bit for bit.
BEGIN;
SELECT plan(13);
SELECT setseed(0.2);

-- Partitions 0, 2 and 5 are empty, and 3 holds only NULLs, as does group 0.
CREATE TABLE data (id int, part int, g int, x numeric, n float8) PARTITION BY LIST (part);
SELECT format('CREATE TABLE data_%s PARTITION OF data FOR VALUES IN (%1$s)', part)
FROM generate_series(0, 5) AS part \gexec
INSERT INTO data
SELECT i, part, i % 7, CASE WHEN part <> 3 AND i % 7 > 0 THEN round(random()::numeric * 9, 2) END,
       10 + random()
FROM generate_series(1, 9000) AS i, LATERAL (SELECT ('{1, 3, 4}'::int[])[1 + i % 3]) AS p (part);
ANALYZE data;

CREATE FUNCTION calls(suffix text DEFAULT '') RETURNS text LANGUAGE sql AS $$
    SELECT format('ROW(%s)::text', string_agg(call || suffix, ', '))
    FROM unnest(ARRAY['beta_binomial_posterior(x, n, 2, 3)', 'beta_binomial_posterior(x > 4)',
                      'gamma_poisson_posterior(x, n)', 'gamma_exponential_posterior(n, x > 4, 1, 2)',
                      'normal_normal_posterior(x, n, normal_dist(1, 2))',
                      'normal_inverse_gamma_posterior(x)', 'normal_normal_log_marginal(x, n, 1, 2)',
                      'dirichlet_categorical_posterior(x::int, n)',
                      'dirichlet_categorical_posterior((x > 4)::text, dirichlet_dist(''{a}'', ''{2}''))',
                      'beta_binomial_prior(x::int, 9)', 'gamma_poisson_prior(x, n)',
                      'normal_normal_prior(x, n / 9)', 'gamma_gamma_prior(ceil(x), n)']) AS call
$$;
CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE result text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT yaml) ' || query INTO result;
    RETURN result;
END $$;

SELECT format('SELECT g, %s FROM data GROUP BY g', calls()) AS grouped \gset
SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS :grouped;

SET enable_hashagg = off;
SELECT set_eq(:'grouped', 'TABLE serial', 'sorted');
RESET enable_hashagg;
SELECT set_eq(format('SELECT g, %s FROM data GROUP BY ROLLUP (g, part) HAVING grouping(g, part) = 1',
                     calls()), 'TABLE serial', 'grouping sets');
SELECT set_eq(format('SELECT g, %s FROM data', calls(' OVER (PARTITION BY g)')), 'TABLE serial',
              'window');

SET enable_partitionwise_aggregate = on;
SELECT matches(plan_of(:'grouped'), 'Partial Mode: "Partial"', 'partitionwise plan');
SELECT set_eq(:'grouped', 'TABLE serial', 'partitionwise');
SELECT throws_ok('SELECT beta_binomial_posterior(x, n, part, 1) FROM data', '22023',
                 'the prior must be the same for every row of a group', 'priors differ by partition');
SELECT throws_ok($$SELECT dirichlet_categorical_posterior(g, dirichlet_dist('{a}', ARRAY[part]))
                   FROM data$$, '22023', 'the prior must be the same for every row of a group',
                 'and so do Dirichlet priors');
RESET enable_partitionwise_aggregate;

SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT matches(plan_of(:'grouped'), 'Gather.*Partial Mode: "Partial"', 'parallel plan');
SELECT set_eq(:'grouped', 'TABLE serial', 'parallel');
SET max_parallel_workers_per_gather = 0;

CREATE TABLE series AS SELECT id, x, n FROM data WHERE id <= 300;
SELECT set_eq(
    format('SELECT id, %s FROM series', calls(' OVER (ORDER BY id ROWS 5 PRECEDING)')),
    format('SELECT id, (SELECT %s FROM series WHERE id BETWEEN s.id - 5 AND s.id) FROM series AS s',
           calls()), 'sliding window');
UPDATE series SET n = 10 ^ (id % 90) * 11 WHERE id % 20 IN (1, 2, 4);
SELECT set_eq(
    'SELECT id, gamma_poisson_posterior(x, n) OVER (ORDER BY id ROWS 5 PRECEDING) FROM series',
    'SELECT id, (SELECT gamma_poisson_posterior(x, n ORDER BY id) FROM series
                 WHERE id BETWEEN s.id - 5 AND s.id) FROM series AS s',
    'huge values leave no trace after they slide out');

-- Stable, or the window would never try the inverse step.
CREATE SEQUENCE reads;
CREATE FUNCTION counted(x float8) RETURNS float8 STABLE LANGUAGE plpgsql AS
    'BEGIN PERFORM nextval(''reads''); RETURN x; END';
SELECT count(d) AS windows FROM (
    SELECT normal_inverse_gamma_posterior(counted(n)) OVER (ORDER BY id ROWS 999 PRECEDING) AS d
    FROM data) AS sliding \gset
SELECT cmp_ok(currval('reads'), '<=', 2 * 9000::bigint, 'a sliding window reads a row at most twice');

SET work_mem = '64kB';
SET enable_sort = off;
SELECT is(sum((d).alpha), 400000::float8, 'many groups in little memory')
FROM (SELECT beta_binomial_posterior(1, 2) AS d FROM generate_series(1, 200000) AS i GROUP BY i) AS g;

SELECT finish();
ROLLBACK;
