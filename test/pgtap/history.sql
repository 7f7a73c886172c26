-- btydti_history: its forms, its text and binary spellings, and its accessors.
BEGIN;
SELECT no_plan();
SELECT setseed(0.1);

CREATE TABLE calendar (day date, purchased boolean);
INSERT INTO calendar VALUES
    ('2024-03-01', true), ('2024-02-27', false), ('2024-03-03', NULL), ('2024-02-28', true);

SELECT unnest(ARRAY[
       is(btydti_history(purchased ORDER BY day), '4:{2,3}', 'ordered: a period for each row'),
       is(btydti_history(2 * purchased::int - 1 ORDER BY day), '4:{2,3}', 'ordered integers'),
       is(btydti_history(purchased, day), '[2024-02-27,2024-03-03]:{2024-02-28,2024-03-01}',
          'dated: missing days and NULLs have no purchase'),
       is(btydti_history(purchased::int, day + time '23:59'), btydti_history(purchased, day),
          'dated integers and timestamps'),
       is(btydti_history(purchased, day - date '2024-03-01'), '[-3,2]:{-2,0}', 'integer periods'),
       is(btydti_history(day, '2024-03-02'), '[2024-02-28,2024-03-02]:{2024-02-28,2024-03-01}',
          'orders: from the day after the first, and none after as_of'),
       is(btydti_history(day, '2024-02-27'), '[2024-02-28,2024-02-27]:{}',
          'a first order on as_of leaves no periods'),
       is(btydti_history(day, '2024-02-26'), NULL, 'no order by as_of'),
       is(btydti_history(day, '2024-02-28', '2024-03-02'),
          '[2024-02-28,2024-03-02]:{2024-02-28,2024-03-01}', 'a window includes both its ends'),
       is(btydti_history(NULL::date, '2024-01-01', '2024-01-09'), '[2024-01-01,2024-01-09]:{}',
          'a NULL day adds no purchase'),
       is(btydti_history(day, '2024-01-02', '2024-01-01'), '[2024-01-02,2024-01-01]:{}',
          'a window of no periods'),
       is(btydti_history(day, '2024-01-03', '2024-01-01'), NULL, 'a customer who arrives later'),
       is(btydti_history(NULL::boolean ORDER BY day), '4:{}', 'only NULL purchases'),
       is(btydti_history(purchased, NULL::date), NULL, 'only NULL days'),
       is(btydti_history(NULL::date, '2024-01-01'), NULL, 'only NULL orders'),
       is(btydti_history(day, '2024-03-02') FILTER (WHERE false), NULL, 'no rows')])
FROM calendar;

SELECT is(btydti_history(ARRAY[true, NULL, false, true]), '4:{1,4}', 'the array form');
SELECT is(btydti_history('[5:6]={f,t}'::boolean[]), '2:{2}', 'array bounds do not matter');
SELECT is(btydti_history('{}'::boolean[]), '0:{}', 'an empty array');
SELECT is(btydti_history(year, 2026), '[2020,2026]:{2021}', 'two integers are (day, as_of)')
FROM unnest('{2021,2019,2021}'::smallint[]) AS year;

CREATE DOMAIN order_day AS timestamp;
SELECT is(btydti_history('1999-12-31 12:00'::order_day, '1999-12-31', '2000-01-01'),
          '[1999-12-31,2000-01-01]:{1999-12-31}', 'a domain, and a time before the epoch');

-- Groups of every size and density, with repeats, against plain SQL.
CREATE TABLE orders AS
SELECT customer, (floor(random() * spread) - spread / 2)::bigint + 4294967296 AS day
FROM (SELECT row_number() OVER () AS customer, *
      FROM unnest('{1,2,9,10,25,26,57,58,300,5000}'::int[]) AS size,
           unnest('{3,70,1000,100000,900000000}'::int[]) AS spread) AS kinds,
     generate_series(1, size);

SELECT is_empty($$
    SELECT FROM orders GROUP BY customer
    HAVING btydti_purchase_periods(btydti_history(true, day)) <> array_agg(DISTINCT day)
        OR btydti_purchase_periods(btydti_history(day, 4744967296))
           <> (array_agg(DISTINCT day))[2:]
        OR btydti_first_period(btydti_history(day, 4744967296)) <> min(day) + 1
        OR btydti_purchase_periods(btydti_history(day, 4294967290, 4294967400)) <> coalesce(
           array_agg(DISTINCT day) FILTER (WHERE day BETWEEN 4294967290 AND 4294967400), '{}')
    $$, 'shuffled and repeated orders give their distinct days');

CREATE TABLE histories AS
SELECT btydti_history(day, 4744967296) AS history FROM orders GROUP BY customer;

SELECT is_empty('SELECT FROM histories WHERE history::text::btydti_history <> history',
                'text round trips');
SELECT is(count(DISTINCT history), count(DISTINCT history::text), 'histories sort') FROM histories;
SET LOCAL enable_sort = off;
SELECT is((SELECT count(*) FROM (SELECT FROM histories GROUP BY history) AS groups),
          (SELECT count(DISTINCT history::text) FROM histories), 'histories hash');
RESET enable_sort;

-- Time zones, around changes of offset and far from the epoch.
CREATE TABLE moments AS
SELECT origin + random() * interval '3 years' AS moment
FROM unnest('{1883-01-01,1944-01-01,1998-06-01,2010-06-01,2200-01-01}'::timestamptz[]) AS origin,
     generate_series(1, 6000);

CREATE FUNCTION misplaced_moments(zone text) RETURNS bigint LANGUAGE sql AS $$
    SELECT set_config('timezone', zone, true);
    SELECT count(*) FROM (SELECT FROM moments GROUP BY moment
                          HAVING btydti_first_day(btydti_history(true, moment)) <> moment::date) AS m
$$;
SELECT is(misplaced_moments(zone), 0::bigint, 'timestamptz days are ::date in ' || zone)
FROM unnest('{America/Sao_Paulo,Pacific/Apia,Asia/Kathmandu,Europe/London,UTC}'::text[]) AS zone;
SELECT is(provolatile, 's', oid::regprocedure || ' reads the time zone')
FROM pg_proc WHERE proname = 'btydti_history' AND 'timestamptz'::regtype = ANY (proargtypes);

-- Text
SELECT is_empty($$
    SELECT FROM generate_series(-720000, 2900000, 97) AS days,
                LATERAL (SELECT date '2000-01-01' + days AS day) AS d,
                format('[%s,%1$s]:{%1$s}', to_char(day::timestamp, 'YYYY-MM-DD')) AS spelled
    WHERE spelled::btydti_history::text <> spelled
       OR btydti_purchase_days(spelled::btydti_history) <> ARRAY[day]
    $$, 'dates are spelled and read as PostgreSQL does');
SELECT is(btydti_first_day('[-4713-11-24,-4713-11-25]:{}'), '4714-11-24 BC', 'the earliest date');
SELECT is(btydti_last_day('[5874897-12-30,5874897-12-31]:{}'), '5874897-12-31', 'the latest date');
SELECT is(' [ 1 , 5 ] : { 2 , 3 } '::btydti_history, '[1,5]:{2,3}', 'spaces are allowed');
SET LOCAL DateStyle = 'German';
SELECT is('[2024-01-02,2024-01-03]:{}'::btydti_history::text, '[2024-01-02,2024-01-03]:{}',
          'DateStyle does not matter');
RESET DateStyle;

SELECT throws_ok(format('SELECT %L::btydti_history', left(valid, length)), '22P02', NULL,
                 'refuses the prefix ' || left(valid, length))
FROM unnest(ARRAY['[2024-02-27,2024-03-03]:{2024-02-28}', '12:{3,4}']) AS valid,
     generate_series(0, length(valid) - 1) AS length;
SELECT throws_ok(format('SELECT %L::btydti_history', invalid), '22P02', NULL, 'refuses ' || invalid)
FROM unnest(ARRAY[
    '5:{0}', '5:{6}', '5:{2,2}', '5:{3,2}', '5:{1,}', '-1:{}', '5:{}x', '[3,1]:{}', '1000000001:{}',
    '[2023-02-29,2023-03-05]:{}', '[2023-00-10,2023-03-05]:{}', '[2023-01-00,2023-03-05]:{}',
    '[2023-01-01,9]:{}', '[1,9]:{2023-01-01}', '[5874897-12-31,5874898-01-01]:{}',
    '[1000000000000000001,1000000000000000001]:{}', '99999999999999999999999:{}']) AS invalid;

-- Size and accessors
SELECT is(_btydti_history_send('300:{1,200}'), '\x010002ac020200c601', 'the binary form');
SELECT cmp_ok(pg_column_size('1000000000:{}'::btydti_history), '<', 16, 'silence costs nothing');
SELECT is(ROW(btydti_periods(h), btydti_purchases(h), btydti_silence(h), btydti_first_day(h),
              btydti_last_day(h), btydti_purchase_days(h), btydti_first_period(h),
              btydti_last_period(h), btydti_purchase_periods(h))::text, expected, 'reads ' || h)
FROM (VALUES
    ('[2024-02-27,2024-03-03]:{2024-02-28}'::btydti_history,
     '(6,1,4,2024-02-27,2024-03-03,{2024-02-28},1,6,{2})'),
    ('[2020,2026]:{2021,2026}', '(7,2,0,,,,2020,2026,"{2021,2026}")'),
    ('3:{}', '(3,0,3,,,,1,3,{})')) AS cases (h, expected);

-- Limits and refusals
SELECT is(btydti_periods(btydti_history(1, 1, 1000000000)), 1000000000, 'the longest span');
SELECT throws_ok('SELECT ' || call, code, NULL, 'refuses ' || call)
FROM (VALUES
    ('btydti_history(NULL::int, 0, 1000000000)', '54000'),
    ('btydti_history(day, 1000000000) FROM unnest(ARRAY[5, 0]) AS day', '54000'),
    ('btydti_history(true, day) FROM unnest(ARRAY[0, 1000000000]) AS day', '54000'),
    ('btydti_history(date ''5874897-12-31'', ''5874897-12-31'')', '54000'),
    ('btydti_history(true, 9223372036854775807)', '22023'),
    ('btydti_history(date ''-infinity'', current_date)', '22008'),
    ('btydti_history(timestamptz ''infinity'', current_date)', '22008'),
    ('btydti_history(current_date, date ''infinity'')', '22008'),
    ('btydti_history(current_date, NULL::date)', '22004'),
    ('btydti_history(current_date, NULL, current_date)', '22004'),
    ('btydti_history(day, day) FROM calendar', '22023'),
    ('btydti_history(day, day, current_date) FROM calendar', '22023'),
    ('btydti_history(purchased) FROM calendar', '22023'),
    ('btydti_history(purchased) OVER () FROM calendar', '22023'),
    ('btydti_history(ARRAY[[true], [false]])', '2202E')) AS cases (call, code);

SELECT results_eq(
    'SELECT btydti_history(purchased) OVER (ORDER BY day) FROM calendar',
    $$SELECT unnest(ARRAY['1:{}', '2:{2}', '3:{2,3}', '4:{2,3}']::btydti_history[])$$,
    'a running history');
SELECT is_empty($$
    SELECT FROM (SELECT btydti_history(day, 4744967296) OVER running AS history,
                        array_agg(day) OVER running AS days
                 FROM orders WHERE customer % 5 = 0 AND customer < 45
                 WINDOW running AS (PARTITION BY customer ORDER BY ctid)) AS windows
    WHERE history <> (SELECT btydti_history(day, 4744967296) FROM unnest(days) AS day)
    $$, 'the final function leaves the state as it was');

SELECT finish();
ROLLBACK;
