-- The posterior aggregates: forms, rules and accuracy.
BEGIN;
SELECT plan(43);

CREATE TABLE data (x int, n int);
INSERT INTO data VALUES (1, 4), (3, 4), (NULL, 9), (5, NULL);

SELECT is(beta_binomial_posterior(x, n), beta_dist(5, 5), 'beta: default prior') FROM data;
SELECT is(beta_binomial_posterior(x, n, 2, 3), beta_dist(6, 7), 'beta: two numbers') FROM data;
SELECT is(beta_binomial_posterior(x, n, beta_dist(2, 3)), beta_dist(6, 7), 'beta: a value') FROM data;
SELECT is(beta_binomial_posterior(x > 1), beta_dist(3, 2), 'beta: booleans') FROM data;
SELECT is(beta_binomial_posterior((x > 1)::int, 2, 3), beta_dist(4, 4), 'beta: 0 or 1') FROM data;
SELECT is(beta_binomial_posterior(0.25, 0.75), beta_dist(1.25, 1.5), 'beta: fractional counts');
SELECT is(gamma_poisson_posterior(x), gamma_dist(9.5, rate => 3), 'gamma: Jeffreys') FROM data;
SELECT is(gamma_poisson_posterior(x, n), gamma_dist(4.5, 0.125), 'gamma: exposure') FROM data;
SELECT is(gamma_poisson_posterior(x, 2, 0.5), gamma_dist(11, 0.2), 'gamma: by scale') FROM data;
SELECT is(gamma_poisson_posterior(x, n, gamma_dist(shape => 3, rate => 2)), gamma_dist(7, 0.1),
          'gamma: by rate') FROM data;
SELECT is(gamma_exponential_posterior(n, x > 1, 1, 0.5), gamma_dist(2, 0.1),
          'a censored duration adds time and no event') FROM data;
SELECT is(normal_normal_posterior(x, 2), normal_dist(3, 2), 'normal: flat') FROM data WHERE x = 3;
SELECT ok(abs((d).mean - 10 / 9.0) < 1e-15 AND abs((d).sd - sqrt(8 / 9.0)) < 1e-15, 'normal: prior')
FROM (SELECT normal_normal_posterior(x, n, 1, 1) AS d FROM data) AS fit;
SELECT is(normal_normal_posterior(x, n, 7, 0), normal_dist(7, 0), 'normal: a certain prior') FROM data;
SELECT is(normal_inverse_gamma_posterior(x), normal_inverse_gamma_dist(3, 3, 1, 4),
          'unknown variance: reference prior') FROM data;
SELECT is(normal_inverse_gamma_posterior(x, 7, 1, 2, 5), normal_inverse_gamma_dist(4, 4, 3.5, 15),
          'unknown variance: a prior') FROM data;
SELECT is(normal_inverse_gamma_posterior(x), NULL, 'one row says nothing of a variance')
FROM data WHERE x = 3;

SELECT is((beta_binomial_posterior(x, n), gamma_poisson_posterior(x, n, 2, 49),
           normal_normal_posterior(x, n, 1, 2))::text, '("(1,1)","(2,49)","(1,2)")',
          'only NULL rows give the prior') FROM data WHERE x + n IS NULL;
SELECT is(num_nulls(gamma_poisson_posterior(x, n), normal_normal_posterior(x, n),
                    normal_inverse_gamma_posterior(x + n)), 3,
          'or NULL where it is improper') FROM data WHERE x + n IS NULL;
SELECT is(beta_binomial_posterior(x, n, 2, 3), NULL, 'no rows give NULL') FROM data WHERE false;

CREATE FUNCTION answer(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE result text;
BEGIN
    EXECUTE query INTO result;
    RETURN result;
END $$;

SELECT is(array_agg(DISTINCT answer(format(
           'SELECT (beta_binomial_posterior(%1$s, %2$s, 1, 1), beta_binomial_posterior(%1$s),
                    gamma_poisson_posterior(%1$s, %2$s), gamma_poisson_posterior(%1$s, 1, 1),
                    gamma_exponential_posterior(%2$s, %1$s),
                    normal_normal_posterior(%1$s, %2$s))::text', '1::' || a, '4::' || b))),
          ARRAY['("(2,4)","(2,1)","(1.5,0.25)","(2,0.5)","(1.5,0.25)","(1,4)")'],
          'every pair of numeric types resolves')
FROM unnest('{int2, int4, int8, float4, float8, numeric}'::text[]) AS a,
     unnest('{int2, int4, int8, float4, float8, numeric}'::text[]) AS b;

SELECT setseed(0.1);
SELECT cmp_ok(max(abs((d).mean / x::float8 - 1)), '<', 3e-16::float8, 'numeric reads as its cast does')
FROM (SELECT x, normal_normal_posterior(x, 1) AS d
      FROM (SELECT (random() - 0.5)::numeric / 7 ^ (i % 3)::numeric * ('1e' || i % 600 - 300)::numeric
            FROM generate_series(1, 6000) AS i) AS numbers (x) GROUP BY x) AS fits;

SELECT is(gamma_poisson_posterior(x, 0, 2, 1), gamma_dist(2 ^ 53 + 1002, 1), 'totals beyond 2^53')
FROM (SELECT (2 ^ 53)::bigint UNION ALL SELECT 1 FROM generate_series(1, 1000)) AS big (x);

-- NIST's NumAcc4, whose sd as float8 is 0.1000000005587935.
CREATE TABLE numacc AS
SELECT (10000000.2 + sign(i) * (i % 2 * 0.2 - 0.1))::float8 AS x
FROM generate_series(0::numeric, 1000) AS i;
SELECT cmp_ok(abs((normal_normal_posterior(x, 0.1)).mean - 10000000.2), '<', 4e-9::float8,
              'NumAcc4: mean') FROM numacc;
SELECT cmp_ok(abs(sqrt((d).scale / (d).shape) - 0.1000000005587935), '<', 1e-15::float8, 'NumAcc4: sd')
FROM (SELECT normal_inverse_gamma_posterior(x) AS d FROM numacc) AS fit;
SELECT is((normal_inverse_gamma_posterior(2 ^ 52 + i)).scale, 5::float8,
          'a variance in the last bits') FROM generate_series(1, 5) AS i;

-- States travel between shards as text, and may come back damaged.
CREATE AGGREGATE raw_state(float8) (stype = bytea, sfunc = _normal_inverse_gamma_posterior_add);
CREATE TABLE states AS SELECT raw_state(x)::text AS state FROM numacc GROUP BY x > 10000000.25;
SET LOCAL extra_float_digits = -15;
SELECT is(_normal_inverse_gamma_posterior_final(
              _normal_inverse_gamma_posterior_combine(min(state)::bytea, max(state)::bytea)),
          (SELECT normal_inverse_gamma_posterior(x) FROM numacc), 'states are exact through text')
FROM states;
RESET extra_float_digits;

CREATE FUNCTION finished(state bytea) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN _normal_inverse_gamma_posterior_final(_normal_inverse_gamma_posterior_combine(state, state));
EXCEPTION WHEN data_exception THEN
    RETURN 'refused';
END $$;
SELECT is_empty($$
    SELECT forged FROM states, generate_series(0, length(state::bytea) - 1) AS i,
         unnest(ARRAY[substr(state::bytea, 1, i), set_byte(state::bytea, i, 128),
                      overlay(state::bytea PLACING '\xffff' FROM i + 1)]) AS forged
    WHERE finished(forged) ~ 'NaN|Inf'$$, 'a damaged state is refused or gives a valid distribution');

SELECT throws_ok(format('SELECT %s FROM data', call), state, NULL, call)
FROM (VALUES ('beta_binomial_posterior(n, x)', '22023'),
             ('beta_binomial_posterior(-x, n)', '22023'),
             ('beta_binomial_posterior(x)', '22023'),
             ('beta_binomial_posterior(x, ''Infinity''::float8)', '22023'),
             ('beta_binomial_posterior(x, n, NULL::beta_dist)', '22004'),
             ('beta_binomial_posterior(x, n, ROW(1, NULL)::beta_dist)', '22004'),
             ('beta_binomial_posterior(x, n, ROW(1, -1)::beta_dist)', '22023'),
             ('gamma_poisson_posterior(x, n, 1, NULL)', '22004'),
             ('gamma_poisson_posterior(x, 1, coalesce(n, 1))', '22023'),
             ('gamma_poisson_posterior(''NaN''::numeric)', '22023'),
             ('gamma_poisson_posterior(1e308)', '22003'),
             ('normal_normal_posterior(x, 0)', '22023'),
             ('_beta_binomial_posterior_add(NULL, x, n)', '0A000'),
             ('_beta_binomial_posterior_final(''\x0162'')', '22P03'),
             ('_beta_binomial_posterior_combine('''', '''')', '22P03')) AS calls (call, state);

SELECT finish();
ROLLBACK;
