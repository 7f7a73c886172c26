-- The population fit through SQL.
BEGIN;
SELECT no_plan();

CREATE TABLE base AS
SELECT customer, btydti_history(purchased, period) AS history
FROM btydti_simulate(btydti_model(0.8, 0.1, 0.02, 0.002, 0.01), 1500, 365, 1) GROUP BY 1;

CREATE TABLE fitted AS SELECT btydti_fit_population(history) AS population FROM base;
CREATE VIEW learnt AS SELECT s.* FROM fitted, btydti_population_summary(population) AS s;

SELECT cmp_ok(abs(value / truth - 1), '<', 0.15::float8, 'recovers ' || quantity)
FROM learnt JOIN (VALUES ('rate_median', 0.1), ('alive_spell_median', 1 / 0.022),
                         ('dormant_spell', 100), ('starts_alive', 0.8), ('dormancy_weight', 1),
                         ('customers', 1500), ('converged', 1)) AS t (quantity, truth)
            USING (quantity);

SELECT unnest(ARRAY[
    ok(abs(sum(btydti_log_likelihood(population, history)) - (population).log_likelihood) < 1e-6,
       'log_likelihood is the sum over customers'),
    ok(abs(avg((btydti_score(population, history)).p_dormant) - (population).p_dormant) < 1e-9,
       'p_dormant is their mean'),
    cmp_ok(pg_column_size(population), '<', 2000, 'a population is small')])
FROM fitted, base GROUP BY population;

SELECT is((SELECT btydti_fit_population(history ORDER BY md5(customer::text))
           FROM (TABLE base UNION ALL SELECT 0, NULL) AS with_null),
          (TABLE fitted), 'row order and NULL histories change nothing');

SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
CREATE TABLE in_parallel AS
SELECT customer, btydti_score((TABLE fitted), history) AS score FROM base;
CREATE FUNCTION plan_of(query text) RETURNS json LANGUAGE plpgsql AS
    $$ DECLARE plan json; BEGIN EXECUTE 'EXPLAIN (VERBOSE, FORMAT json) ' || query INTO plan; RETURN plan; END $$;
SELECT alike(plan_of('SELECT btydti_score((TABLE fitted), history) FROM base')
                 #>> '{0, Plan, Plans, 1, Output}', '%btydti_score%', 'workers do the scoring');
SET LOCAL max_parallel_workers_per_gather = 0;
SELECT set_eq('TABLE in_parallel', 'SELECT customer, btydti_score(population, history) FROM fitted, base',
              'and agree with one process');

SELECT results_eq(
    $$SELECT btydti_fit_population(history) OVER (ORDER BY customer) FROM base WHERE customer <= 3$$,
    $$SELECT (SELECT btydti_fit_population(history) FROM base WHERE customer <= n)
      FROM generate_series(1, 3) AS n$$, 'a window gives each prefix''s fit');

SELECT is(population::text::btydti_population, population, 'survives text') FROM fitted;

-- Padding this row makes PostgreSQL compress the population or move it out of line.
CREATE TABLE wide (padding text, population btydti_population);
ALTER TABLE wide ALTER padding SET STORAGE plain;
INSERT INTO wide SELECT repeat('x', 5000), population FROM fitted;
SELECT set_eq('TABLE in_parallel', 'SELECT customer, btydti_score(population, history) FROM wide, base',
              'a toasted population scores alike');

CREATE TABLE segments AS
SELECT customer % 3 AS segment, btydti_fit_population(history) AS population
FROM base WHERE customer <= 90 GROUP BY 1;
SELECT ok(bool_and(abs(total - (population).log_likelihood) < 1e-8), 'populations may alternate by row')
FROM (SELECT population, sum(btydti_log_likelihood(population, history) ORDER BY customer) AS total
      FROM base JOIN segments ON segment = customer % 3 WHERE customer <= 90 GROUP BY 1) AS sums;

SELECT is(max(greatest(s1, 1 - pi)), 0::float8, 'dormancy => false leaves none')
FROM btydti_population_nodes(
    (SELECT btydti_fit_population(history, btydti_options(dormancy => false)) FROM base));
SELECT is((btydti_fit_population(history, btydti_options(max_iterations => 2))).converged, false,
          'a fit that is cut short says so')
FROM base;
SELECT cmp_ok((btydti_fit_population(history, btydti_options('flat'))).log_likelihood, '>',
              (SELECT (population).log_likelihood - 1 FROM fitted), 'the flat prior fits too')
FROM base;

SELECT is(btydti_fit_population(history), NULL, 'no rows give NULL') FROM base WHERE false;
SELECT is(btydti_fit_population(btydti_history('{}'::boolean[])), NULL, 'and so do no periods');

SELECT ok((population).converged AND (btydti_score(population, history, 10)).expected_purchases
              BETWEEN at_least AND at_most, name)
FROM (VALUES ('nobody buys', 100, array_fill(false, '{200}'), 0, 0.01),
             ('everybody always buys', 100, array_fill(true, '{200}'), 9.9, 10),
             ('one customer, one period', 1, '{true}', 0.1, 9),
             ('a long run, then silence', 5, array_fill(true, '{3000}') || array_fill(false, '{2000}'), 0, 0.1)
     ) AS cases (name, customers, purchased, at_least, at_most),
     btydti_history(purchased) AS history,
     LATERAL (SELECT btydti_fit_population(h) AS population
              FROM unnest(array_fill(history, ARRAY[customers])) AS h) AS fit;

CREATE FUNCTION forged(changes jsonb) RETURNS btydti_score
RETURN (SELECT btydti_score(jsonb_populate_record(population, changes), btydti_history('{t}'::boolean[]))
        FROM fitted);
SELECT throws_ok($$SELECT forged('{"format": 2}')$$, '0A000');
SELECT throws_ok(format('SELECT forged(%L)', jsonb_build_object('parameters', damaged)), '22023', NULL, name)
FROM fitted, LATERAL (SELECT (population).parameters AS p) AS numbers,
     LATERAL (VALUES ('no parameters', '{}'::float8[]), ('too few', p[1:20]), ('too many', p || p),
                     ('two dimensions', ARRAY[p]), ('a NULL', p || NULL::float8),
                     ('NaN', 'NaN'::float8 || p[2:]), ('weights that do not sum to 1', 0.5::float8 || p[2:])
             ) AS cases (name, damaged);

SELECT finish();
ROLLBACK;
