-- Fits of any discrete HMM.
BEGIN;
SELECT no_plan();

CREATE FUNCTION gap(a float8[], b float8[]) RETURNS float8
RETURN (SELECT max(coalesce(abs(x - y), 'Infinity')) FROM unnest(a, b) AS _ (x, y));
CREATE FUNCTION gap(a hmm_model, b hmm_model) RETURNS float8
RETURN greatest(gap(a.start, b.start), gap(a.transition, b.transition), gap(a.emission, b.emission));
CREATE FUNCTION textbook(initial hmm_model, steps int) RETURNS hmm_options
RETURN hmm_options(initial => initial, max_iterations => steps, tolerance => 0, accelerate => false);

-- The expected values are hmmlearn 0.3.3's, after ten steps from this start.
CREATE TABLE patterns AS
SELECT i, array_agg(1 + (t * t * i + t / 5 + i) % 7 % 3 ORDER BY t) AS symbols
FROM generate_series(1, 12) AS i, generate_series(1, 20 + 7 * i) AS t GROUP BY i;
CREATE TABLE ten_steps AS
SELECT hmm_fit_pooled(symbols, textbook(hmm_model(
    '{.5,.3,.2}', '{{.7,.2,.1},{.1,.6,.3},{.25,.25,.5}}', '{{.6,.3,.1},{.2,.5,.3},{.1,.2,.7}}'),
    10)) AS fit
FROM patterns;
SELECT cmp_ok(gap(fit, hmm_model(
    '{0.5001712829494, 0.2717866122839, 0.2280421047667}',
    '{{0.7204511404747, 0.2015809757694, 0.0779678837559},
      {0.083159320496, 0.6216296278068, 0.2952110516972},
      {0.3904944079697, 0.1223894174148, 0.4871161746154}}',
    '{{0.6621470010891, 0.2218780728973, 0.1159749260136},
      {0.2806405897892, 0.5250051190108, 0.1943542912},
      {0.1890226835678, 0.0780049520623, 0.7329723643699}}')),
    '<', 1e-11::float8, 'ten textbook steps are hmmlearn''s') FROM ten_steps;
SELECT cmp_ok(gap(ARRAY[(fit).log_likelihood, hmm_aic(fit), hmm_bic(fit)],
                  '{-838.6348436462519, 1705.2696872925037, 1770.6070823865125}'),
              '<', 1e-9::float8, 'so are the log-likelihood, AIC and BIC') FROM ten_steps;
SELECT is(hmm_viterbi(fit, symbols), '{3,3,1,1,1,1,1,1,1,3,3}' || array_fill(1, '{16}'),
          'and the best path')
FROM ten_steps, patterns WHERE i = 1;
SELECT cmp_ok(gap((hmm_state_probabilities(fit, symbols))[10:10],
                  '{0.1942429861545, 0.2161690986726, 0.5895879151728}'),
              '<', 1e-11::float8, 'and the smoothed probabilities')
FROM ten_steps, patterns WHERE i = 1;
SELECT results_eq('SELECT (fit).iterations, (fit).converged FROM ten_steps', 'VALUES (10, false)',
                  'running out of steps is not convergence');

-- BTYDTI, whose own fit shares no E-step with this one. The last customer's silence takes the
-- chance of being alive below what a double holds.
CREATE TABLE customers AS
SELECT id, symbols, btydti_history(ARRAY(SELECT s = 2 FROM unnest(symbols) AS s)) AS history
FROM (SELECT id, ARRAY(SELECT symbol FROM hmm_simulate(
                 btydti_model(0.8, 0.2, 0.03, 0.002, 0.02)::hmm_model, 40 * id, id))
      FROM generate_series(1, 40) AS id
      UNION ALL
      SELECT 0, array_fill(2, '{3000}') || array_fill(1, '{40000}') || 2) AS _ (id, symbols);
CREATE VIEW settings AS
SELECT steps, textbook(initial::hmm_model, steps) AS general,
       btydti_options('flat', initial => initial, max_iterations => steps, tolerance => 0,
                      accelerate => false) AS special
FROM btydti_model(0.6, 0.3, 0.05, 0.01, 0.1) AS initial, unnest('{1,10}'::int[]) AS steps;
SELECT cmp_ok(greatest(gap(general, special::hmm_model),
                       abs((general).log_likelihood / (special).log_likelihood - 1)),
              '<', 1e-8::float8, steps || ' pooled steps on BTYDTI''s structure are btydti_fit''s')
FROM (SELECT steps, hmm_fit_pooled(symbols, general) AS general,
             btydti_fit_pooled(history, special) AS special
      FROM customers, settings GROUP BY steps) AS _;
SELECT cmp_ok(max(gap(hmm_fit(symbols, general), btydti_fit(history, special)::hmm_model)),
              '<', 1e-8::float8, 'and so are each customer''s')
FROM customers, settings WHERE 2 = ANY (symbols);
SELECT results_eq($$
    SELECT start[3], transition[2][3], transition[3:3], emission[2:3], free_parameters
    FROM (SELECT (hmm_fit_pooled(symbols, hmm_options(
              initial => btydti_model(0.6, 0.3, 0.05, 0.01, 0.1)::hmm_model, restarts => 3))).*
          FROM customers WHERE id > 0) AS _ $$,
    $$ VALUES (0::float8, 0::float8, '{{0,0,1}}'::float8[], '{{1,0},{1,0}}'::float8[], 5) $$,
    'zeros stay zeros through acceleration and restarts, and are no free parameters');

-- With no initial model.
CREATE TABLE truth AS
SELECT hmm_model('{.5,.3,.2}', '{{.9,.07,.03},{.1,.85,.05},{.05,.15,.8}}',
                 '{{.8,.15,.04,.01},{.1,.6,.25,.05},{.02,.08,.2,.7}}') AS model;
CREATE TABLE steps AS
SELECT id, step, CASE WHEN (id + step) % 17 > 0 THEN symbol END AS symbol
FROM truth, generate_series(1, 600) AS id, hmm_simulate(model, 20 + id % 150, id);
CREATE TABLE sequences AS
SELECT id, array_agg(symbol ORDER BY step) AS symbols FROM steps GROUP BY id;
CREATE TABLE fits AS
SELECT states, hmm_fit_pooled(symbols, states) AS fit
FROM sequences, generate_series(1, 4) AS states GROUP BY states;

SELECT cmp_ok(gap(fit, model), '<', 0.06::float8, 'the truth is recovered, in order of mean symbol')
FROM fits, truth WHERE states = 3;
SELECT ok((fit).converged, 'and the fit converges') FROM fits WHERE states = 3;
SELECT is((SELECT states FROM fits ORDER BY hmm_bic(fit) LIMIT 1), 3, 'BIC finds how many states');
SELECT is((fit).observations, (SELECT count(symbol) FROM steps), 'NULLs are no observations')
FROM fits WHERE states = 3;
SELECT cmp_ok(gap((fit).emission, ARRAY(SELECT count(*) / sum(count(*)) OVER () FROM steps
                                        WHERE symbol > 0 GROUP BY symbol ORDER BY symbol)),
              '<', 1e-12::float8, 'one state emits the symbols'' frequencies')
FROM fits WHERE states = 1;
SELECT cmp_ok(max(abs((fit).log_likelihood
                      - (SELECT sum(hmm_log_likelihood(fit, symbols)) FROM sequences))),
              '<', 1e-6::float8, 'log_likelihood is at the returned parameters') FROM fits;
SELECT cmp_ok(gap(hmm_fit_pooled(symbols, hmm_options(3, seed => 99)),
                  (SELECT fit FROM fits WHERE states = 3)),
              '<', 1e-3::float8, 'another seed finds the same states in the same order')
FROM sequences;
SELECT is(count(DISTINCT hmm_fit(symbols, hmm_options(3, max_iterations => 0, seed => seed))),
          3::bigint, 'though from other starts')
FROM sequences, generate_series(1, 3) AS seed WHERE id = 100;
SELECT ok(bool_and(many >= one) AND bool_or(many > one + 0.1), 'more restarts are never worse')
FROM (SELECT (hmm_fit(symbols, hmm_options(4, restarts => 1))).log_likelihood AS one,
             (hmm_fit(symbols, hmm_options(4, restarts => 8))).log_likelihood AS many
      FROM sequences WHERE id BETWEEN 100 AND 120) AS _;
SELECT cmp_ok((hmm_fit(ARRAY(SELECT 1 + t % 3 FROM generate_series(1, 300) AS t), 3)).log_likelihood,
              '>', -1e-6::float8, 'a cycle is found');

-- The forms agree.
SELECT bag_eq('SELECT id, hmm_fit(symbol, 2 ORDER BY step) FROM steps WHERE id < 30 GROUP BY id',
              'SELECT id, hmm_fit(symbols, hmm_options(2)) FROM sequences WHERE id < 30',
              'rows and arrays give the same fit');
SELECT bag_eq($$ SELECT step, hmm_fit(symbol, hmm_options(2)) OVER (ORDER BY step)
                 FROM steps WHERE id = 1 $$,
              $$ SELECT step, hmm_fit(symbols[:step], 2)
                 FROM steps JOIN sequences USING (id) WHERE id = 1 $$,
              'and so does a window');
SELECT cmp_ok(gap(hmm_fit_pooled(symbols, textbook(model, 5)),
                  hmm_fit_pooled(symbols, textbook(model, 5)) FILTER (WHERE copy = 1)),
              '<', 1e-12::float8, 'repeating every sequence changes no parameter')
FROM sequences, truth, generate_series(1, 3) AS copy;
SELECT is((hmm_fit_pooled(symbols, 1)).emission, '{{0.75,0.25}}', 'each repeat counts')
FROM (VALUES ('{1}'::int[]), ('{2}'), ('{1}'), (NULL), ('{}'), ('{1}')) AS _ (symbols);

-- Edges.
SELECT results_eq($$
    SELECT transition[2:2]::real[], emission[2:2]::real[]
    FROM hmm_fit('{1,2,1,1}'::int[], hmm_options(
        initial => hmm_model('{1,0}', '{{1,0},{.25,.75}}', '{{.5,.5},{.125,.875}}'))) $$,
    $$ VALUES ('{{.25,.75}}'::real[], '{{.125,.875}}'::real[]) $$,
    'a state that is never visited keeps its rows');
SELECT is(hmm_log_likelihood(hmm_fit(ARRAY[2], 5), '{2}') > -1e-9, true, 'one step is enough');
SELECT is((hmm_fit(ARRAY[1, 1], hmm_options(1, symbols => 3))).emission, '{{1,0,0}}',
          'symbols widens the alphabet');
SELECT is(num_nulls(hmm_fit('{}'::int[], 2), hmm_fit('{NULL,NULL}'::int[], 2),
                    (SELECT hmm_fit(NULL::int, 2 ORDER BY step) FROM steps WHERE id = 1),
                    (SELECT hmm_fit_pooled(NULL, 2) FROM sequences),
                    (SELECT hmm_fit_pooled(symbols, 2) FROM sequences WHERE false)),
          5, 'no observations give NULL');
SELECT is(array_dims((hmm_fit(ARRAY[1, 3906], hmm_options(256, max_iterations => 1))).emission),
          '[1:256][1:3906]', 'the most states');
SELECT is(array_dims((hmm_fit(ARRAY[1, 65535], 2)).emission), '[1:2][1:65535]', 'the most symbols');

SELECT throws_ok('SELECT ' || call, code, NULL, call)
FROM (VALUES
    ('hmm_fit(ARRAY[1], 0)', '22023'), ('hmm_fit(ARRAY[1], 257)', '22023'),
    ('hmm_fit(ARRAY[65536], 2)', '54000'), ('hmm_fit(ARRAY[3907], 256)', '54000'),
    ('hmm_fit(ARRAY[-2147483648], 2)', '22023'), ('hmm_fit(ARRAY[NULL, 0], 2)', '22023'),
    ('hmm_fit(4294967297, 2 ORDER BY step) FROM steps', '54000'),
    ('hmm_fit(3, hmm_options(2, symbols => 2) ORDER BY step) FROM steps', '22023'),
    ('hmm_fit(symbol, id ORDER BY step) FROM steps', '22023'),
    ('hmm_fit(symbol, 2) OVER () FROM steps', '22023'),
    ('hmm_fit_pooled(symbols, hmm_options(2, seed => id)) FROM sequences', '22023'),
    ('hmm_fit_pooled(symbols, NULL::int) FROM sequences', '22004'),
    ('hmm_fit_pooled(symbols, NULL::hmm_options) FROM sequences', '22004'),
    ('hmm_fit(ARRAY[1], ROW(-1, NULL, 1, 0, true, 1, 0, 1)::hmm_options)', '22023'),
    ('hmm_options(2, symbols => 0)', '22023'), ('hmm_options(2, restarts => 0)', '22023'),
    ('hmm_options(2, restarts => 10001)', '22023'), ('hmm_options(2, tolerance => ''NaN'')', '22023'),
    ('hmm_options(2, max_iterations => -1)', '22023'),
    ('hmm_options(initial => model, symbols => 5) FROM truth', '22023')) AS _ (call, code);

-- Plans. Parts 0, 2 and 5 are empty, and part 3 has only NULLs.
CREATE TABLE parts (part int, segment int, symbols int[]) PARTITION BY LIST (part);
DO $$ BEGIN
    FOR part IN 0..5 LOOP
        EXECUTE format('CREATE TABLE parts_%s PARTITION OF parts FOR VALUES IN (%1$s)', part);
    END LOOP;
END $$;
INSERT INTO parts SELECT 1 + id % 2 * 3, id % 3, symbols FROM sequences, generate_series(1, 1 + id % 4);
INSERT INTO parts SELECT 3, g, NULL FROM generate_series(2, 3) AS g;
ANALYZE parts;
CREATE VIEW results AS
SELECT segment, hmm_fit_pooled(symbols, 2) AS by_states,
       hmm_fit_pooled(symbols, hmm_options(9, max_iterations => 3)) AS by_options
FROM parts GROUP BY segment;
CREATE TABLE expected AS
SELECT segment, hmm_fit_pooled(symbols, 2 ORDER BY random()) AS by_states,
       hmm_fit_pooled(symbols, hmm_options(9, max_iterations => 3) ORDER BY random()) AS by_options
FROM parts GROUP BY segment;

CREATE FUNCTION same_under(name text, pattern text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT yaml) TABLE results' INTO plan;
    RETURN NEXT matches(plan, pattern, name || ' is planned');
    CREATE TABLE actual AS TABLE results;
    RETURN NEXT bag_eq('TABLE actual', 'TABLE expected', name || ' gives the same bits');
    DROP TABLE actual;
END $$;

SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL enable_sort = off;
SELECT same_under('hashing', 'Hashed');
RESET enable_sort;
SET LOCAL enable_partitionwise_aggregate = on;
SELECT same_under('partitionwise aggregation', 'Partial Mode: "Partial"');
SELECT throws_ok('SELECT hmm_fit_pooled(symbols, hmm_options(part)) FROM parts', '22023',
                 'states vary within a group', 'options may not differ between partitions');
RESET enable_partitionwise_aggregate;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT same_under('parallel aggregation', 'Gather.*Partial Mode: "Partial"');

SELECT * FROM finish();
ROLLBACK;
