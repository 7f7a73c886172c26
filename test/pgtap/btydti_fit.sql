-- btydti_fit and btydti_fit_pooled, against day-by-day calculations in SQL.
BEGIN;
SELECT no_plan();
SELECT setseed(0.3);

-- Every path of states through a short history, with its probability. 0 alive, 1 dormant, 2 dead.
CREATE FUNCTION paths(m btydti_model, bought boolean[], OUT states int[], OUT weight float8)
RETURNS SETOF record LANGUAGE sql AS $$
    WITH RECURSIVE walks (states, weight) AS (
        SELECT '{}'::int[], 1::float8
        UNION ALL
        SELECT states || state, weight * (ARRAY[
                   [m.pi, 1 - m.pi, 0], [1 - m.s1 - m.s2, m.s1, m.s2], [m.r, 1 - m.r, 0], [0, 0, 1]
               ])[coalesce(states[cardinality(states)] + 2, 1)][state + 1] *
               abs((NOT bought[cardinality(states) + 1])::int - m.p * (state = 0)::int)
        FROM walks, generate_series(0, 2) AS state
        WHERE cardinality(states) < cardinality(bought) AND weight > 0)
    SELECT * FROM walks WHERE cardinality(states) = cardinality(bought)
$$;

CREATE FUNCTION textbook_step(m btydti_model, bought boolean[]) RETURNS btydti_model
LANGUAGE sql AS $$
    SELECT btydti_model(
        sum(weight) FILTER (WHERE t = 1 AND state = 0) / sum(weight) FILTER (WHERE t = 1),
        sum(weight) FILTER (WHERE bought[t]) / sum(weight) FILTER (WHERE state = 0),
        sum(weight * (next = 1)::int) FILTER (WHERE state = 0) / sum(weight) FILTER (WHERE
            state = 0 AND next >= 0),
        sum(weight * (next = 2)::int) FILTER (WHERE state = 0) / sum(weight) FILTER (WHERE
            state = 0 AND next >= 0),
        sum(weight * (next = 0)::int) FILTER (WHERE state = 1) / sum(weight) FILTER (WHERE
            state = 1 AND next >= 0))
    FROM paths(m, bought), unnest(states, states[2:]) WITH ORDINALITY AS step (state, next, t)
$$;

CREATE FUNCTION distance(a btydti_model, b btydti_model) RETURNS float8 LANGUAGE sql AS
'SELECT abs(a.pi - b.pi) + abs(a.p - b.p) + abs(a.s1 - b.s1) + abs(a.s2 - b.s2) + abs(a.r - b.r)';

CREATE TABLE short AS
SELECT bought, btydti_history(bought) AS history,
       btydti_model(random(), random(), random() / 2, random() / 2, random()) AS start
FROM (SELECT array_agg(random() < 0.3 OR t = 1 + i % 4) AS bought
      FROM generate_series(1, 30) AS i, generate_series(1, 8) AS t GROUP BY i) AS drawn;

SELECT cmp_ok(max(distance(
           btydti_fit(history, btydti_options('flat', initial => start, accelerate => false,
                                              max_iterations => 3)),
           textbook_step(textbook_step(textbook_step(start, bought), bought), bought))),
       '<', 1e-9::float8, 'three iterations are three textbook Baum-Welch steps')
FROM short;

SELECT cmp_ok(max(abs(fit.log_likelihood - ln(total)) + abs(fit.p_alive - alive / total) +
                  abs(fit.p_dead - dead / total)),
              '<', 1e-9::float8, 'likelihood and last state are those of all paths, with no prior')
FROM short, btydti_fit(history) AS fit,
     LATERAL (SELECT sum(weight) AS total, sum(weight * (states[8] = 0)::int) AS alive,
                     sum(weight * (states[8] = 2)::int) AS dead
              FROM paths(fit, bought)) AS enumerated;

SELECT is_empty($$
    SELECT FROM (SELECT log_likelihood - lag(log_likelihood) OVER (
                            PARTITION BY start, accelerate ORDER BY steps) AS gain
                 FROM short, generate_series(0, 25) AS steps, unnest('{t,f}'::bool[]) AS accelerate,
                      btydti_fit(history, btydti_options('flat', true, start, steps, 0, accelerate))
                 WHERE NOT accelerate OR steps IN (0, 25)) AS climbs
    WHERE gain < -1e-12
    $$, 'no step lowers the likelihood');

SELECT is_empty($$
    SELECT FROM short, unnest(bought) WITH ORDINALITY AS days (purchased, day)
    GROUP BY history, start
    HAVING btydti_fit(purchased ORDER BY day) <> btydti_fit(history)
        OR btydti_fit(purchased::int, btydti_options('flat') ORDER BY day)
           <> btydti_fit(history, btydti_options('flat'))
        OR btydti_fit_pooled(history) FILTER (WHERE day = 1) <> btydti_fit(history)
    $$, 'the ordered, scalar and pooled forms agree on one customer');

SELECT is(count(DISTINCT btydti_fit(history, btydti_options(max_iterations => steps))), 4::bigint,
          'a remembered fit serves neither other options nor another history')
FROM unnest(ARRAY['9:{2}', '9:{3}']::btydti_history[]) AS history, generate_series(1, 2) AS steps;

-- Extremes
CREATE TABLE extremes (name text, history btydti_history);
INSERT INTO extremes VALUES
    ('no purchases', '365:{}'), ('one silent row', '1:{}'), ('one purchase row', '1:{1}'),
    ('all purchases', btydti_history(array_fill(true, '{365}'))),
    ('only NULLs', btydti_history(array_fill(NULL::boolean, '{20}'))),
    ('3,000 purchases, then 2,000 silent days',
     btydti_history(array_fill(true, '{3000}') || array_fill(false, '{2000}'))),
    ('the longest span', '1000000000:{5,500000000}');
INSERT INTO extremes
SELECT 'a million periods', btydti_history(random() < 0.01, day)
FROM generate_series(1, 1000000) AS day;

SELECT ok(fit.log_likelihood BETWEEN -1e6 AND 1e-9 AND abs(p_alive + p_dormant + p_dead - 1) < 1e-12
              AND btydti_model(pi, p, s1, s2, r) IS DISTINCT FROM NULL
              AND (converged OR prior = 'flat')
              AND (periods, purchases) = (btydti_periods(history), btydti_purchases(history)),
          format('%s: a sound %s fit, dormancy %s', name, prior, dormancy))
FROM extremes, unnest('{weak,flat}'::text[]) AS prior, unnest('{t,f}'::bool[]) AS dormancy,
     btydti_fit(history, btydti_options(prior, dormancy)) AS fit;

SELECT ok(p > 0.99 AND p_alive < 1e-9, 'a daily buyer who stopped is not alive')
FROM extremes, btydti_fit(history) WHERE name LIKE '3,000%';
SELECT ok(pi = 1 AND s1 = 0 AND p_dormant = 0, 'dormancy => false is Buy Till You Die')
FROM btydti_fit(btydti_history '100:{3,9,50}', btydti_options(dormancy => false));
SELECT ok(NOT converged AND iterations = 2, 'a fit that was cut short says so')
FROM btydti_fit(btydti_history '100:{3,9,50}', btydti_options(max_iterations => 2));
SELECT is(btydti_fit('0:{}'::btydti_history), NULL, 'no periods, no fit');
SELECT is(btydti_fit_pooled(history), NULL, 'nor a pooled one')
FROM unnest(ARRAY['0:{}', NULL]::btydti_history[]) AS history;

-- Recovery, from a simulation that shares no code with the extension.
CREATE TABLE simulated AS
WITH RECURSIVE days (customer, day, state) AS (
    SELECT customer, 1, (random() > 0.7)::int FROM generate_series(1, 4000) AS customer
    UNION ALL
    SELECT customer, day + 1,
           CASE state WHEN 0 THEN width_bucket(random(), '{0.94,0.99}'::float8[])
                      WHEN 1 THEN (random() > 0.04)::int ELSE 2 END
    FROM days WHERE day < 200)
SELECT customer, btydti_history(state = 0 AND random() < 0.3, day) AS history
FROM days GROUP BY customer;

SELECT cmp_ok(distance(btydti_fit_pooled(history) FILTER (WHERE customer <= 50), truth), '>',
              distance(btydti_fit_pooled(history), truth), 'more customers bring the fit closer')
FROM simulated, btydti_model(0.7, 0.3, 0.05, 0.01, 0.04) AS truth GROUP BY truth;
SELECT ok(abs(pi - 0.7) < 0.03 AND abs(p - 0.3) < 0.005 AND abs(s1 - 0.05) < 0.003
              AND abs(s2 - 0.01) < 0.001 AND abs(r - 0.04) < 0.003 AND converged,
          'the pooled fit recovers the parameters')
FROM (SELECT (btydti_fit_pooled(history)).* FROM simulated) AS fit;
SELECT ok(abs((pooled).log_likelihood - sum(own.log_likelihood)) < 1e-6
              AND abs((pooled).p_alive - avg(own.p_alive)) < 1e-9
              AND (pooled).purchases = sum(own.purchases),
          'the pooled likelihood is the customers'' sum, and its state their mean')
FROM (SELECT btydti_fit_pooled(history) AS pooled FROM simulated) AS shared, simulated,
     btydti_fit(history, btydti_options(initial => pooled, max_iterations => 0)) AS own
GROUP BY pooled;
SELECT is((btydti_fit_pooled('1000000000:{7}'::btydti_history)).periods, 5000000000,
          'totals pass 2^31')
FROM generate_series(1, 5);

-- The pooled state, as a shard sends it.
CREATE AGGREGATE state_of(btydti_history) (SFUNC = _btydti_fit_pooled_add, STYPE = bytea);
CREATE AGGREGATE merged(bytea) (
    SFUNC = _btydti_fit_pooled_combine, STYPE = bytea, FINALFUNC = _btydti_fit_pooled_final);

SELECT is(merged(state::text::bytea), (SELECT btydti_fit_pooled(history) FROM simulated),
          'states of every size merge, through text, into the fit of one pass')
FROM (SELECT state_of(history) AS state FROM simulated
      GROUP BY floor(ln(customer))) AS shards;
SELECT is(length(state_of(history)), length(state_of(history) FILTER (WHERE copy = 1)),
          'the state does not grow with the customers')
FROM generate_series(1, 20) AS copy, (SELECT '90:{3,40}'::btydti_history AS history
                                      FROM generate_series(1, 10)) AS same;

CREATE FUNCTION outcome(state bytea) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM merged(state) FROM generate_series(1, 2);
    RETURN CASE WHEN _btydti_fit_pooled_final(state)::text ~ 'NaN' THEN 'NaN' ELSE 'fit' END;
EXCEPTION WHEN data_exception THEN
    RETURN 'refused';
END $$;

CREATE TABLE one_state AS SELECT state_of('90:{3,40}') AS state;
SELECT is(array_agg(DISTINCT outcome(substr(state, 1, length))), '{refused}', 'cut states')
FROM one_state, generate_series(0, length(state) - 1) AS length;
SELECT is(array_agg(DISTINCT outcome(set_byte(state, at, byte))), '{fit,refused}', 'corrupt states')
FROM one_state, generate_series(0, length(state) - 1) AS at, unnest('{1,127,255}'::int[]) AS byte;

SELECT throws_ok('SELECT ' || call, code, NULL, 'refuses ' || call)
FROM (VALUES
    ('btydti_model(0.5, 1.5, 0, 0, 0)', '22023'),
    ('btydti_model(0.5, 0.5, 0.6, 0.6, 0)', '22023'),
    ('btydti_model(''NaN'', 0.5, 0, 0, 0)', '22023'),
    ('btydti_options(''strong'')', '22023'),
    ('btydti_options(NULL::text)', '22004'),
    ('btydti_options(dormancy => NULL)', '22004'),
    ('btydti_options(max_iterations => -1)', '22023'),
    ('btydti_options(tolerance => ''NaN'')', '22023'),
    ('btydti_options(initial => ''(1,,0,0,0,,,,,,,,)'')', '22004'),
    ('btydti_fit(history, ''(flat,t,,5,-1,t,f)'') FROM short', '22023'),
    ('btydti_fit(history, btydti_options(initial => btydti_model(1, 0, 0, 0, 0))) FROM short',
     '22023'),
    ('btydti_fit(true)', '22023'),
    ('btydti_fit(true, NULL::btydti_options ORDER BY 1)', '22004'),
    ('btydti_fit(true, btydti_options(initial => start) ORDER BY history) FROM short', '22023'),
    ('btydti_fit_pooled(history, btydti_options(initial => start)) FROM short', '22023'),
    ('btydti_fit_pooled(format(''%s:{}'', n)::btydti_history) FROM generate_series(1, 250001) n',
     '54000'),
    ('_btydti_fit_pooled_add(state, ''5:{1}'') FROM one_state', '0A000')) AS cases (call, code);

SELECT finish();
ROLLBACK;
