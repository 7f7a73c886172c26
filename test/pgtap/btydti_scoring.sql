-- Scoring through SQL, and the faults that users report of other tools.
BEGIN;
SELECT no_plan();

CREATE TABLE base AS
SELECT (rate * 1e7)::int + customer AS customer, btydti_history(purchased, period) AS history
FROM unnest(ARRAY[0.01, 0.03, 0.1]) AS rate,
     btydti_simulate(btydti_model(0.9, rate, 0.01, 0.002, 0.01), 200, 365, (rate * 100)::int)
GROUP BY 1;

CREATE TABLE fitted AS
SELECT btydti_fit_population(history) AS population, btydti_fit_pooled(history) AS model FROM base;

-- A customer whose first order was so many days ago, with later orders at these offsets from it.
CREATE FUNCTION aged(days int, VARIADIC later int[] DEFAULT '{}') RETURNS btydti_history
RETURN (SELECT btydti_history(date '2026-12-31' - days + after, date '2026-12-31')
        FROM unnest(0 || later) AS after);

-- The chance of a purchase on each coming day, by stepping the chain.
CREATE FUNCTION daily(m btydti_model, now btydti_score, days int)
RETURNS TABLE (t int, purchase float8) LANGUAGE sql AS $$
    WITH RECURSIVE chain (t, alive, dormant) AS (
        SELECT 0, now.p_alive, now.p_dormant
        UNION ALL
        SELECT t + 1, alive * (1 - m.s1 - m.s2) + dormant * m.r, alive * m.s1 + dormant * (1 - m.r)
        FROM chain WHERE t < days)
    SELECT t, alive * m.p FROM chain WHERE t > 0
$$;

CREATE FUNCTION near(got float8, expected float8, description text) RETURNS text
RETURN cmp_ok(abs(got - expected), '<=', 1e-9 * greatest(1, abs(expected)), description);

SELECT unnest(ARRAY[
    near(btydti_clv(model, h, 25, 0.1, 365),
         (SELECT sum(25 * purchase / 1.1 ^ (t / 365::float8)) FROM daily(model, s, 365)),
         'a 10% annual discount over 365 days equals the hand sum'),
    near(btydti_clv(model, h, 25, 0.5, periods_per_year => 12),
         (SELECT sum(25 * purchase / 1.5 ^ (t / 12::float8)) FROM daily(model, s, 1200)),
         'no horizon is for ever, and periods may be months'),
    near(s.expected_purchases, (SELECT sum(purchase) FROM daily(model, s, 90)),
         'the default horizon is 90'),
    near(btydti_new_customer_clv(model, 25, 0.1), btydti_clv(model, aged(0), 25, 0.1),
         'a new customer is worth what one acquired today is')])
FROM fitted, aged(200, 3, 40, 150) AS h, btydti_score(model, h) AS s;

-- A population is its nodes, each weighted by how well it explains the history.
WITH nodes AS (
    SELECT m, h, weight * exp(btydti_log_likelihood(m, h)) AS joint
    FROM fitted, btydti_population_nodes(population), btydti_model(pi, p, s1, s2, r) AS m,
         aged(200, 3, 40, 150) AS h
), sums AS (
    SELECT h, ln(sum(joint)) AS log_likelihood,
           sum(joint * (btydti_score(m, h)).p_dormant) / sum(joint) AS p_dormant,
           sum(joint * (btydti_score(m, h)).p_purchase) / sum(joint) AS p_purchase,
           sum(joint * btydti_clv(m, h, 25, 0.1)) / sum(joint) AS clv,
           sum(joint * (m).p) / sum(joint) AS p
    FROM nodes GROUP BY h
)
SELECT unnest(ARRAY[
    near(btydti_log_likelihood(population, h), log_likelihood, 'population: log-likelihood'),
    near((btydti_score(population, h)).p_dormant, p_dormant, 'population: state'),
    near((btydti_score(population, h)).p_purchase, p_purchase, 'population: p_purchase'),
    near(btydti_clv(population, h, 25, 0.1), clv, 'population: value'),
    near((btydti_customer_model(population, h)).p, p, 'population: the customer''s own rate')])
FROM fitted, sums;

SELECT near((btydti_score(fit, 30)).expected_purchases,
            (btydti_score(fit, h, 30)).expected_purchases, 'a fit scores from its own last state')
FROM aged(200, 3, 40, 150) AS h, btydti_fit(h) AS fit;

SELECT ok(bool_and(p_alive < coalesce(before, 1)),
          'a one-time buyer''s p_alive is below 1 and falls with silence')
FROM (SELECT p_alive, lag(p_alive) OVER (ORDER BY days) AS before
      FROM fitted, generate_series(1, 1500, 7) AS days, btydti_score(population, aged(days))) AS s;

CREATE TABLE extremes (history) AS VALUES
    (aged(0)), (aged(1, 1)), (aged(700000)), (aged(700000, 699999)),
    (aged(5000, VARIADIC ARRAY(SELECT generate_series(1, 5000)))),
    (aged(5000, VARIADIC ARRAY(SELECT generate_series(1, 3000))));

SELECT ok(bool_and(abs(p_alive + p_dormant + p_dead - 1) < 1e-12
                   AND least(p_alive, p_dormant, p_dead, p_purchase) >= 0 AND p_purchase <= 1
                   AND expected_purchases BETWEEN p_purchase AND horizon
                   AND btydti_clv(population, history, 1, 0) < 'Infinity'),
          'finite scores for the newest, oldest and most frequent buyers, at any horizon')
FROM fitted, extremes, unnest(ARRAY[0, 1, 90, 1000000000]) AS horizon,
     LATERAL (SELECT * FROM btydti_score(population, history, horizon)
              UNION ALL SELECT * FROM btydti_score(model, history, horizon)) AS s;

SELECT is(btydti_score(population, (SELECT btydti_history(day, date '2026-12-31')
                                    FROM unnest('{2026-12-04, 2027-01-05, 2026-12-01, 2026-12-04}'::date[]) AS day)),
          btydti_score(population, aged(30, 3)), 'repeated, shuffled and late orders change nothing')
FROM fitted;

SELECT is_empty($$SELECT FROM fitted, base
                  WHERE (SELECT ROW((btydti_score(population, history, customer % 3)).*)::btydti_score)
                        <> btydti_score(population, history, customer % 3)$$,
                'expanding the fields gives the same score');

SELECT is(num_nulls(btydti_score(population, NULL::btydti_history)::text,
                    btydti_clv(population, NULL, 1, 0.1), btydti_clv(model, aged(3), NULL, 0.1)),
          3, 'a NULL history or value gives NULL')
FROM fitted;

SELECT is(btydti_log_likelihood(btydti_model(1, 0, 0, 0, 0), aged(3, 1)), '-Infinity',
          'an impossible history has log-likelihood -Infinity');
SELECT near(btydti_clv(btydti_model(1, 0.5, 0, 0.01, 0), aged(1, 1), 1, 0), 49.5,
            'with no discount, value is finite if customers die');

-- Intervals
SELECT is(btydti_purchase_interval(btydti_model(1, 0.5, 0, 0, 0), aged(1, 1), 100, 0.95)::text,
          '(40,60)', 'the interval of a binomial');
SELECT is(btydti_total_purchases(btydti_model(1, 0.5, 0, 0, 0), aged(1, 1), 100, 0.95)::text,
          '(5000,50,4902,5098)', 'and of the total of a hundred')
FROM generate_series(1, 100);
SELECT unnest(ARRAY[
    near((total).expected, expected, 'the total is the sum of the scores'),
    ok((total).lower < expected AND expected < (total).upper, 'and lies inside its interval')])
FROM (SELECT btydti_total_purchases(population, history, 90) AS total,
             sum((btydti_score(population, history)).expected_purchases) AS expected
      FROM fitted, base) AS sums;
SELECT throws_like($$SELECT btydti_total_purchases(population, history, customer % 2) FROM fitted, base$$,
                   '%vary within a group%');
SELECT throws_ok($$SELECT btydti_purchase_interval(btydti_model(1, 0.5, 0, 0, 0), aged(1), 100000)$$,
                 '54000');

-- Decoding
SELECT results_eq(
    $$SELECT period, day, purchased, state, period_number
      FROM btydti_decode(btydti_model(0.5, 0.9, 0.3, 0.1, 0.2), aged(6, 1, 4))$$,
    $$SELECT t, date '2026-12-25' + t, t IN (1, 4),
             ('{alive,dormant,dormant,alive,dormant,dormant}'::text[])[t], NULL::bigint
      FROM generate_series(1, 6) AS t$$, 'decoding labels its periods');
SELECT near(d.p_dormant, s.p_dormant, 'the last decoded period is the score''s state')
FROM fitted, btydti_decode(population, aged(200, 3, 40)) AS d,
     btydti_score(population, aged(200, 3, 40)) AS s
WHERE period = 200;
SELECT is_empty('SELECT FROM fitted, btydti_decode(population, aged(0))', 'no periods, no rows');
SELECT throws_ok($$SELECT FROM fitted, btydti_decode(model, aged(2000001))$$, '54000');

-- Simulation
SELECT set_eq($$SELECT s.* FROM fitted, btydti_simulate(population, 5, 30, 7) AS s$$,
              $$SELECT s.* FROM fitted, btydti_simulate(population, 9, 50, 7) AS s
                WHERE customer <= 5 AND period <= 30$$, 'a larger simulation extends a smaller');
SELECT unnest(ARRAY[
    ok(bool_and(state = 'alive' OR NOT purchased), 'only the alive buy'),
    cmp_ok(abs(count(*) FILTER (WHERE purchased) / 5000.0
               / (SELECT btydti_new_customer_clv(population, 1, 0, 100) FROM fitted) - 1), '<',
           0.06::float8, 'simulated customers buy as forecast')])
FROM fitted, btydti_simulate(population, 5000, 100, 1);
SELECT throws_ok($$SELECT FROM fitted, btydti_simulate(model, 1000000, 1000000, 1)$$, '54000');

-- Work kept from one row must not serve another horizon, or another model.
CREATE TABLE rivals AS
SELECT customer % 3 AS segment, btydti_fit_population(history) AS population,
       btydti_fit_pooled(history) AS model
FROM base WHERE customer % 3 = customer / 300000 OR customer % 7 = 0 GROUP BY 1;
CREATE FUNCTION answers(sort text) RETURNS text LANGUAGE sql RETURN format($$
    SELECT customer, segment, horizon,
           concat(btydti_purchase_interval(population, history, horizon),
                  btydti_purchase_interval(model, history, horizon), btydti_score(model, history, horizon))
    FROM (SELECT * FROM base, rivals, unnest('{5, 400}'::int[]) AS horizon
          WHERE customer %% 20 = 0 ORDER BY %s) AS questions$$, sort);
SELECT set_eq(answers('customer, segment, horizon'), answers('horizon DESC, segment DESC, customer'),
              'answers do not depend on what was asked before');

-- More populations than are kept prepared. Each differs from its rival only in `iterations`.
CREATE TABLE crowd AS
SELECT copy, segment, population FROM generate_series(1, 1500) AS copy, rivals;
UPDATE crowd SET population.iterations = copy;
CREATE TABLE alone AS
SELECT segment, history, btydti_score(population, history) AS score
FROM rivals, aged(300, 10, 40, 100) AS history;
-- The way back meets whole ones, then those that shed their silences, then those dropped.
SELECT is(count(*) FILTER (WHERE btydti_score(population, history) = score), 9000::bigint,
          'a population scores alike however much of it was kept')
FROM (SELECT * FROM crowd JOIN alone USING (segment), unnest('{1, -1}'::int[]) AS way
      ORDER BY way, way * copy) AS there_and_back;
SELECT ok(count(*) BETWEEN 500 AND 4499 AND sum(total_bytes) < 260 * 2 ^ 20,
          'hundreds of populations stay prepared, within the stated memory')
FROM pg_backend_memory_contexts WHERE name = 'btydti_population';

SELECT finish();
ROLLBACK;
