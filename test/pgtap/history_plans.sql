-- Histories and the pooled fit are the same under every shape of plan.
BEGIN;
SELECT no_plan();
SELECT setseed(0.2);

-- Parts 0, 2 and 5 are empty, and part 3 has only NULLs.
CREATE TABLE orders (part int, customer int, day date, history btydti_history)
    PARTITION BY LIST (part);
DO $$ BEGIN
    FOR part IN 0..5 LOOP
        EXECUTE format('CREATE TABLE orders_%s PARTITION OF orders FOR VALUES IN (%1$s)', part);
    END LOOP;
END $$;
INSERT INTO orders
SELECT 1 + 3 * (random() < 0.3)::int, 200 * random() ^ 6, date '2025-01-01' + (900 * random())::int,
       format('%s:{%s,%s}', 300 + i % 211, 1 + i % 97, 100 + i % 31)::btydti_history
FROM generate_series(1, 20000) AS i;
INSERT INTO orders SELECT 3, i, NULL, NULL FROM generate_series(190, 210) AS i;
ANALYZE orders;

CREATE VIEW results AS
SELECT customer, btydti_history(day, '2026-12-31') AS after_first,
       btydti_history(day::timestamptz, '2025-06-01', '2026-12-31') AS in_window,
       btydti_history(part = 1, day) AS dated,
       btydti_fit_pooled(history, btydti_options(max_iterations => 3)) AS pooled
FROM orders GROUP BY customer;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT yaml, COSTS off) ' || query INTO plan;
    RETURN plan;
END $$;

SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL enable_hashagg = off;
CREATE TABLE expected AS TABLE results;

CREATE FUNCTION same_under(plan text, pattern text) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    RETURN NEXT matches(plan_of('TABLE results'), pattern, plan || ' is planned');
    CREATE TABLE actual AS TABLE results;
    RETURN NEXT bag_eq('TABLE actual', 'TABLE expected', plan || ' gives the same results');
    DROP TABLE actual;
END $$;

RESET enable_hashagg;
SET LOCAL enable_sort = off;
SELECT same_under('hashing', 'Hashed');
SET LOCAL work_mem = '64kB';
SELECT same_under('hashing that spills', 'Hashed');
RESET work_mem;
RESET enable_sort;

SET LOCAL enable_partitionwise_aggregate = on;
SELECT same_under('partitionwise aggregation', 'Partial');
SELECT throws_ok('SELECT btydti_history(day, current_date + part) FROM orders', '22023', NULL,
                 'as_of may not differ between partitions');
SELECT throws_ok('SELECT btydti_history(day, date ''2020-01-01'' + part, current_date) FROM orders',
                 '22023', NULL, 'nor may since');
SELECT throws_ok('SELECT btydti_fit_pooled(history, btydti_options(dormancy => part = 1))
                  FROM orders', '22023', 'options vary within a group', 'nor may options');
SELECT throws_ok('SELECT btydti_history(true, part * 900000000::bigint) FROM orders', '54000', NULL,
                 'parts that are too long together are refused');
RESET enable_partitionwise_aggregate;

SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT same_under('parallel aggregation', 'Gather.*Partial');
SELECT matches(plan_of('SELECT btydti_fit(history) FROM orders'), 'Gather',
               'the scalar fit runs in workers');
CREATE TABLE all_null AS
SELECT btydti_history(day, current_date) AS history, btydti_fit_pooled(history) AS pooled
FROM orders WHERE day IS NULL;
SELECT is(num_nulls(history, pooled), 2, 'all-NULL input in parallel') FROM all_null;

SELECT is((SELECT btydti_fit_pooled(history) FROM orders GROUP BY ROLLUP (part)
           HAVING GROUPING(part) = 1),
          (SELECT btydti_fit_pooled(history) FROM orders), 'grouping sets');

SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL work_mem = '1MB';
SELECT is(sum(btydti_periods(history)), 3000000::bigint, 'a million groups in a small work_mem')
FROM (SELECT btydti_history(1, 4) AS history FROM generate_series(1, 1000000) AS i GROUP BY i) AS g;

SELECT finish();
ROLLBACK;
