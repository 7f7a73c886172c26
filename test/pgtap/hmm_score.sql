-- Scoring, decoding and simulating any discrete HMM.
BEGIN;
SELECT no_plan();

CREATE FUNCTION model() RETURNS hmm_model
RETURN hmm_model('{.6,.4}', '{{.7,.3},{.2,.8}}', '{{.5,.4,.1},{.1,.3,.6}}');

-- Every path of {1, 3, NULL, 2}, and its probability.
CREATE TABLE paths AS
SELECT ARRAY[a, b, c, d] AS path,
       start[a] * emission[a][1] * transition[a][b] * emission[b][3] * transition[b][c]
       * transition[c][d] * emission[d][2] AS weight
FROM model(), generate_series(1, 2) AS a, generate_series(1, 2) AS b, generate_series(1, 2) AS c,
     generate_series(1, 2) AS d;

SELECT is(hmm_log_likelihood(model(), '{1,3,NULL,2}')::numeric(13, 12),
          ln(sum(weight))::numeric(13, 12), 'the likelihood sums every path')
FROM paths;
SELECT is(hmm_viterbi(model(), '{1,3,NULL,2}'), path, 'Viterbi finds the best')
FROM (SELECT path FROM paths ORDER BY weight DESC LIMIT 1) AS best;
SELECT results_eq(
    $$ SELECT step, state, probabilities[2]::numeric(13, 12)
       FROM hmm_decode(model(), '{1,3,NULL,2}') $$,
    $$ SELECT t, (array_agg(path[t] ORDER BY weight DESC))[1],
              (sum(weight) FILTER (WHERE path[t] = 2) / sum(weight))::numeric(13, 12)
       FROM paths, generate_series(1, 4) AS t GROUP BY t ORDER BY t $$,
    'decoding gives that path, and each state''s share of the paths');
SELECT is(hmm_state_probabilities(model(), '{1,3,NULL,2}'), array_agg(probabilities ORDER BY step),
          'the matrix holds the same probabilities')
FROM hmm_decode(model(), '{1,3,NULL,2}');
SELECT results_eq(
    $$ SELECT unnest(hmm_next_symbol(model(), '{1,3,NULL}'))::numeric(13, 12) $$,
    $$ SELECT exp(hmm_log_likelihood(model(), ARRAY[1, 3, NULL, next])
                  - hmm_log_likelihood(model(), '{1,3}'))::numeric(13, 12)
       FROM generate_series(1, 3) AS next $$,
    'the next symbol''s chance is a ratio of likelihoods');

SELECT is(hmm_next_symbol(model(), '{}')::numeric(3, 2)[], '{.34,.36,.30}', 'the first symbol');
SELECT results_eq(
    $$ SELECT hmm_log_likelihood(model(), '{}'), hmm_viterbi(model(), '{}'),
              hmm_state_probabilities(model(), '{}'), count(*) FROM hmm_decode(model(), '{}') $$,
    $$ VALUES (0::float8, '{}'::int[], '{}'::float8[], 0::bigint) $$, 'an empty sequence');
SELECT is(hmm_log_likelihood(model(), '[5:6]={1,3}'), hmm_log_likelihood(model(), '{1,3}'),
          'subscripts do not matter');

-- Models and lengths that change from row to row, some of them large enough to be toasted.
CREATE TABLE models AS
SELECT id, 1.0 / width AS chance,
       hmm_model('{1}', '{{1}}', array_fill(1.0 / width, ARRAY[1, width])) AS model
FROM unnest('{2,5,60000,50000,4000}'::int[]) WITH ORDINALITY AS _ (width, id);
SELECT cmp_ok(max(abs(hmm_log_likelihood(model, array_fill(2, ARRAY[length]))
                      / (length * ln(chance)) - 1)),
              '<', 1e-9::float8, 'each row is scored by its own model')
FROM (SELECT * FROM models, unnest('{1,3000,7,9000}'::int[]) AS length ORDER BY id OFFSET 0) AS _;

-- Where all states emit alike, the symbols are independent and the states keep their prior.
CREATE FUNCTION blind() RETURNS hmm_model
RETURN hmm_model('{.4,.6}', '{{.7,.3},{.2,.8}}', '{{.25,.75},{.25,.75}}');
SELECT results_eq(
    $$ SELECT (hmm_log_likelihood(blind(), symbols) / 1e7)::numeric(13, 12),
              (hmm_viterbi(blind(), symbols))[5000000], transition::numeric(7, 6)[]
       FROM array_fill(1, '{10000000}') AS symbols,
            hmm_fit(symbols, hmm_options(initial => blind(), max_iterations => 1)) $$,
    $$ SELECT ln(0.25)::numeric(13, 12), 2, '{{.7,.3},{.2,.8}}'::numeric[] $$,
    'ten million steps do not underflow');

CREATE TABLE drawn AS SELECT * FROM hmm_simulate(model(), 100000, 1);
SELECT results_eq('TABLE drawn LIMIT 500', 'SELECT * FROM hmm_simulate(model(), 500, 1)',
                  'a seed repeats its sequence');
SELECT results_ne('TABLE drawn LIMIT 500', 'SELECT * FROM hmm_simulate(model(), 500, 2)',
                  'and another does not');
SELECT cmp_ok(max(abs(share - (model()).emission[state][symbol])), '<', 0.01::float8,
              'symbols are drawn by the emissions')
FROM (SELECT state, symbol, count(*) / sum(count(*)) OVER (PARTITION BY state) AS share
      FROM drawn GROUP BY 1, 2) AS _;
SELECT cmp_ok(max(abs(share - (model()).transition[before][after])), '<', 0.01::float8,
              'and states by the transitions')
FROM (SELECT a.state AS before, b.state AS after,
             count(*) / sum(count(*)) OVER (PARTITION BY a.state) AS share
      FROM drawn AS a JOIN drawn AS b ON b.step = a.step + 1 GROUP BY 1, 2) AS _;

CREATE FUNCTION alternating() RETURNS hmm_model
RETURN hmm_model('{0,1}', '{{0,1},{1,0}}', '{{0,1,0},{0,0,1}}');
SELECT is(ARRAY(SELECT symbol FROM hmm_simulate(alternating(), 4, 0)), '{3,2,3,2}',
          'what has no chance is never drawn');
SELECT is(hmm_log_likelihood(alternating(), '{3,3}'), '-Infinity', 'an impossible sequence');
SELECT throws_ok(format('SELECT %s(alternating(), ''{3,3}'')', name), '22023',
                 'the sequence is impossible under this model', name || ' refuses it')
FROM unnest('{hmm_decode,hmm_viterbi,hmm_state_probabilities,hmm_next_symbol}'::text[]) AS name;

SELECT throws_ok('SELECT ' || call, code, NULL, call)
FROM (VALUES
    ($$hmm_model('{}', '{}', '{}')$$, '22023'), ($$hmm_model('{1}', '{1}', '{{1}}')$$, '22023'),
    ($$hmm_model('{1}', '{{1}}', '{{1},{1}}')$$, '22023'),
    ($$hmm_model('{1}', '{{1}}', '{{NaN}}')$$, '22023'),
    ($$hmm_model('{1}', '{{1}}', '{{2,-1}}')$$, '22023'),
    ($$hmm_model('{1}', '{{1}}', '{{1,NULL}}')$$, '22004'),
    ($$hmm_viterbi(ROW('{1}', NULL, '{{1}}', 0, 0, true, 1, 0), '{1}')$$, '22004'),
    ($$hmm_viterbi(ROW('{1,0}', '{{1}}', '{{1}}', 0, 0, true, 1, 0), '{1}')$$, '22023'),
    ($$hmm_bic(ROW('{1}', '{{1}}', '{{1}}', 0, 0, true, 0, 0))$$, '22023'),
    ($$hmm_aic(ROW('{1}', '{{1}}', '{{1}}', 'NaN', 0, true, 1, 0))$$, '22023'),
    ($$hmm_viterbi(model(), '{65537}')$$, '22023'), ($$hmm_viterbi(model(), '{{1}}')$$, '2202E'),
    ($$hmm_state_probabilities(hmm_fit(ARRAY[1], 200), array_fill(1, '{500001}'))$$, '54000'),
    ('hmm_simulate(model(), -1, 0)', '22023'),
    ('hmm_simulate(model(), 100000001, 0)', '22023')) AS _ (call, code);

SELECT * FROM finish();
ROLLBACK;
