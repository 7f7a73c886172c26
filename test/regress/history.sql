-- Histories and fits as psql shows them.
SET DateStyle = ISO;
CREATE TEMP TABLE purchases (customer text, day date);
INSERT INTO purchases VALUES
    ('a', '2026-01-05'), ('a', '2026-03-01'), ('a', '2026-01-19'), ('a', '2026-03-01'),
    ('b', '2026-06-30'), ('c', '2027-01-02');
CREATE TEMP TABLE histories AS
SELECT customer, btydti_history(day, date '2026-06-30') AS history FROM purchases GROUP BY 1;
SELECT *, btydti_periods(history), btydti_silence(history) FROM histories ORDER BY 1;
SELECT customer, p::numeric(4, 3), p_alive::numeric(4, 3), converged, periods, purchases
FROM histories, btydti_fit(history) ORDER BY 1;
SELECT btydti_model(pi => 1, p => 0.1, s1 => 0.02, s2 => 0.001, r => 0.01);
SELECT * FROM btydti_options(prior => 'flat');

-- Binary COPY keeps a history, and checks what it reads.
CREATE TEMP TABLE copied (history btydti_history);
\copy (SELECT history FROM histories) to 'build/regress/history.bin' (FORMAT binary)
\copy copied from 'build/regress/history.bin' (FORMAT binary)
SELECT count(*) FROM (SELECT history FROM histories INTERSECT TABLE copied) AS kept;
\copy (SELECT '\x020002050101'::bytea) to 'build/regress/history.bin' (FORMAT binary)
\copy copied from 'build/regress/history.bin' (FORMAT binary)
\copy (SELECT '\x010002050201'::bytea) to 'build/regress/history.bin' (FORMAT binary)
\copy copied from 'build/regress/history.bin' (FORMAT binary)
\copy (SELECT '\x010002050105'::bytea) to 'build/regress/history.bin' (FORMAT binary)
\copy copied from 'build/regress/history.bin' (FORMAT binary)

-- Mistakes
SELECT btydti_history(day > '2026-02-01') FROM purchases;
SELECT btydti_fit(day > '2026-02-01') FROM purchases;
SELECT btydti_history(week % 2, week) FROM generate_series(1, 9) AS week;
SELECT btydti_history(day, day + 30) FROM purchases;
SELECT btydti_history(date 'infinity', date '2026-06-30');
SELECT btydti_history(second, 1800000000) FROM generate_series(1, 2) AS second;
SELECT '[2026-01-01,2026-01-31]:{2026-02-01}'::btydti_history;
SELECT btydti_model(1, 0.1, 0.7, 0.4, 0.01);
SELECT btydti_options('jeffreys');
SELECT btydti_fit(history, btydti_options(initial => btydti_model(1, 0, 0, 0, 0))) FROM histories;
