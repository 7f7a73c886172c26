-- What a refit computes, from sources as users keep them.
BEGIN;
SELECT no_plan();
\i examples/shop.sql
DELETE FROM orders WHERE customer > 400;

-- Registers and refits a pipeline over a query of (customer, day, amount).
CREATE FUNCTION refit_of(name text, query text, as_of text DEFAULT '2026-09-30',
                         settings text DEFAULT '') RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE VIEW %I (customer, day, amount) AS %s', name, query);
    EXECUTE format($sql$SELECT btydti_register(%1$L, %1$L, 'customer', 'day', 'amount' %s)$sql$,
                   name, settings);
    CALL btydti_refit(name, as_of);
END $$;

-- Each number of a table of scores, by the order of its customers.
CREATE FUNCTION numbers(scores regclass) RETURNS TABLE (rank bigint, field text, value float8)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($sql$
        SELECT dense_rank() OVER (ORDER BY customer), key, value::float8
        FROM %s s, jsonb_each_text(to_jsonb(s) - 'customer')$sql$, scores);
END $$;

CREATE FUNCTION scores_as_by_hand(name text, description text) RETURNS text LANGUAGE sql AS $$
    SELECT is_empty(format($sql$
        SELECT * FROM numbers(%L) got FULL JOIN numbers('by_hand') wanted USING (rank, field)
        WHERE (abs(got.value - wanted.value) <= 1e-6 * wanted.value) IS NOT TRUE$sql$,
        quote_ident(name || '_scores')), description)
$$;

CREATE TABLE customers AS
SELECT customer, btydti_history(day, date '2026-09-30') AS history, count(*) AS days,
       avg(spent)::float8 AS mean_amount
FROM (SELECT customer, ordered_at AS day, sum(amount) AS spent
      FROM orders WHERE ordered_at <= '2026-09-30' GROUP BY 1, 2) daily
GROUP BY customer;
CREATE TABLE by_hand AS
SELECT customer, p_alive, p_dormant, p_dead, expected_purchases, p_purchase,
       btydti_clv(model, history, gamma_gamma_mean(spend, days, mean_amount), 0.1) AS clv
FROM (SELECT btydti_fit_population(history) AS model,
             gamma_gamma_prior(days, mean_amount) AS spend FROM customers) fit,
     customers, btydti_score(model, history);

SELECT refit_of('plain', 'TABLE orders') \gset
SELECT scores_as_by_hand('plain', 'the scores are those of the same steps by hand');
SELECT results_eq(
    $$SELECT customer, (btydti_score(model, history)).p_alive
      FROM customers, btydti_runs ORDER BY 1$$,
    $$SELECT customer, p_alive FROM plain_scores ORDER BY 1$$,
    'the run''s model scores later as it did then');

CREATE DOMAIN order_day AS date;
CREATE DOMAIN checked_day AS order_day;
SELECT scores_as_by_hand(name, 'the same from ' || name)
FROM (VALUES
    ('text_keys', $$lpad(customer::text, 5, '0'), ordered_at + time '23:59', amount::float8$$),
    ('uuid_keys', $$lpad(customer::text, 32, '0')::uuid, ordered_at::checked_day, amount::money$$),
    ('instants', $$customer::bigint, ordered_at::timestamptz, amount$$)
) AS source (name, columns), refit_of(name, format('SELECT %s FROM orders', columns));

SELECT refit_of('periods', $$SELECT customer, ordered_at - date '2026-09-01', amount FROM orders$$,
                '29') \gset
SELECT scores_as_by_hand('periods', 'the same from integer periods');
SELECT throws_ok($$CALL btydti_refit('periods')$$, '22004', NULL, 'which need an as_of');

SELECT refit_of('tokyo',
    $$SELECT customer, (ordered_at + time '00:30' + customer % 2 * interval '23 h')
                       AT TIME ZONE 'Asia/Tokyo', amount FROM orders$$,
    settings => $$, time_zone => 'Asia/Tokyo'$$) \gset
SELECT scores_as_by_hand('tokyo', 'days are cut in the pipeline''s time zone');
SELECT is(current_setting('timezone'), 'UTC', 'and the caller keeps its own');

-- These two are 26 hours apart, so never on the same day.
SELECT refit_of(name, 'TABLE orders', NULL, format(', time_zone => %L', zone))
FROM (VALUES ('east', 'Pacific/Kiritimati'), ('west', 'Etc/GMT+12')) AS zones (name, zone)
\g /dev/null
SELECT is(as_of, (started_at AT TIME ZONE time_zone)::date - 1,
          'as_of defaults to yesterday in ' || time_zone)
FROM btydti_status JOIN btydti_pipelines USING (name) WHERE name IN ('east', 'west');

SELECT refit_of('dirty', $$
    SELECT customer, ordered_at, amount / 2 FROM orders, generate_series(1, 2)
    UNION ALL VALUES
        (NULL, date '2026-01-01', 5), (NULL, NULL, -5),
        (1, NULL, 5), (1, 'infinity', 5), (-1, '-infinity', 5),
        (1, '5874897-12-31', 5),
        (1, '2026-02-02', 0), (1, '2026-02-03', -5), (-2, '2026-02-03', -5), (2, '2020-01-01', 0)
    ORDER BY 3$$) \gset
SELECT scores_as_by_hand('dirty', 'split orders, refunds and incomplete rows change nothing');
SELECT results_eq(
    $$SELECT customers, rows_read, rows_without_customer, rows_without_day, rows_after_as_of,
             rows_not_purchases, rows_without_amount FROM btydti_runs WHERE name = 'dirty'$$,
    $$SELECT (SELECT count(*) FROM customers), 2 * count(*) + 10, 2::bigint, 3::bigint,
             2 * count(*) FILTER (WHERE ordered_at > '2026-09-30') + 1, 4::bigint, 0::bigint
      FROM orders$$,
    'each row left out is counted once');

SELECT refit_of('unpriced', $$
    TABLE orders UNION ALL VALUES (-1, date '2026-01-01', NULL), (-1, '2026-03-01', 'NaN'),
        (-2, '2026-01-01', 30), (-2, '2026-03-01', 'Infinity'::numeric),
        (-3, '2026-01-01', 30), (-3, '2026-03-01', 30), (-4, '0001-01-01', 30)$$) \gset
SELECT is(rows_without_amount, 3::bigint, 'unknown amounts are counted')
FROM btydti_runs WHERE name = 'unpriced';
SELECT results_eq(
    'SELECT count(DISTINCT p_alive), count(DISTINCT clv)
     FROM unpriced_scores WHERE customer IN (-1, -2, -3)',
    'VALUES (1::bigint, 2::bigint)', 'and are purchases, of the customer''s average amount');
SELECT is_empty($$SELECT * FROM numbers('unpriced_scores')
                  WHERE (value BETWEEN 0 AND 1e9) IS NOT TRUE$$,
                'no score is NULL or NaN, even with an order in the year 1');

SELECT throws_ok(format('SELECT refit_of(%L, %L)', 'unfit', query), 'P0002', NULL,
                 'no scores are made from ' || what)
FROM (VALUES ('SELECT customer, ordered_at, NULL::numeric FROM orders', 'unknown amounts alone'),
             ($$SELECT customer, date '2026-09-30', amount FROM orders$$, 'first purchases alone')
) AS sources (query, what);

SELECT refit_of(name, 'TABLE orders ORDER BY ' || ordering,
                settings => ', max_fit_customers => 150')
FROM (VALUES ('sample', '1'), ('shuffled', 'amount')) AS source (name, ordering) \g /dev/null
SELECT ok(customers_fitted BETWEEN 120 AND 180 AND (model).customers = customers_fitted,
          'a large base is sampled') FROM btydti_runs WHERE name = 'sample';
SELECT set_eq('SELECT customer FROM sample_scores', 'SELECT customer FROM by_hand',
              'but all scored');
SELECT is(count(DISTINCT model::text), 1::bigint, 'by the same sample in any row order')
FROM btydti_runs WHERE name IN ('sample', 'shuffled');

SELECT is(source_is_stale, false, 'a source with recent orders is not stale')
FROM btydti_status WHERE name = 'plain';
CREATE VIEW best AS SELECT * FROM plain_scores WHERE clv > 0;
CREATE INDEX by_value ON plain_scores (clv);
CALL btydti_refit('plain', date '2027-03-01');
SELECT results_eq(
    $$SELECT source_is_stale, periods_since_last_order FROM btydti_status WHERE name = 'plain'$$,
    $$SELECT true, date '2027-03-01' - max(ordered_at) FROM orders$$, 'one without is');
SELECT set_eq('SELECT customer FROM best', 'SELECT customer FROM orders',
              'views see the new scores');
SELECT has_index('plain_scores', 'by_value', 'indexes survive');

CREATE TABLE notes (customer integer REFERENCES plain_scores ON DELETE CASCADE);
SELECT throws_ok($$CALL btydti_refit('plain')$$, '2BP01', NULL, 'a refit never cascades');

CREATE TABLE "a""; --" ("100%s" text, "Day'" date, source numeric);
INSERT INTO "a""; --" SELECT lpad(customer::text, 5, '0'), ordered_at, amount FROM orders;
SELECT btydti_register($$%I'";\$$, '"a""; --"', '100%s', 'Day''', 'source') \gset
CALL btydti_refit($$%I'";\$$, timestamp '2026-09-30 12:00');
SELECT scores_as_by_hand($$%I'";\$$, 'any name will do');

SELECT btydti_register('counts', 'orders', 'customer', 'ordered_at', horizon => 7) \gset
CALL btydti_refit('counts', '2026-09-30');
SELECT hasnt_column('counts_scores', 'clv', 'without amounts there is no value');
SELECT ok(bool_and(counts_scores.expected_purchases <= by_hand.expected_purchases / 2),
          'a shorter horizon expects fewer') FROM counts_scores JOIN by_hand USING (customer);
SELECT btydti_register('counts', 'orders', 'customer', 'ordered_at', 'amount',
                       replace => true) \gset
CALL btydti_refit('counts', '2026-09-30');
SELECT scores_as_by_hand('counts', 'settings can be replaced');

SELECT btydti_unregister('counts') \gset
SELECT scores_as_by_hand('counts', 'unregistering keeps the scores');
SELECT lives_ok($$SELECT btydti_register('counts', 'orders', 'customer', 'ordered_at')$$,
                'which a new pipeline of that name takes over');
SELECT btydti_unregister('counts', drop_scores => true) \gset
SELECT is_empty($$SELECT relname FROM pg_class WHERE relname ^@ 'counts'$$, 'or drops them');

DROP TABLE periods_scores;
CALL btydti_refit('periods', 29);
SELECT scores_as_by_hand('periods', 'a dropped scores table is made again');
DROP TABLE periods_scores;
ALTER TABLE tokyo_scores RENAME TO periods_scores;
SELECT throws_ok(statement, '42P07', NULL, 'a table that is not ours is refused by ' || statement)
FROM unnest(ARRAY[$$CALL btydti_refit('periods', 0)$$,
                  $$SELECT btydti_unregister('periods', true)$$])
    AS statement;

SELECT finish();
ROLLBACK;
