-- The inputs of bench_scaling.py, at %(scale)s times their usual size.
SELECT setseed(0.25);
CREATE FUNCTION scaled(usual integer) RETURNS integer IMMUTABLE RETURN ceil(usual * %(scale)s);
CREATE FUNCTION bell() RETURNS float8 RETURN sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random());

CREATE TABLE facts AS
SELECT id, mod(id, 1000) AS shop, floor(n * random() ^ 3)::integer AS x, n, random() < 0.3 AS flag,
       30 * exp(bell()) AS amount, exp(bell() / 2) AS error, 'page ' || mod(n, 12) AS label
FROM (SELECT id, 1 + floor(300 * random() ^ 2)::integer AS n
      FROM generate_series(1, scaled(500000)) AS id) AS drawn;
CREATE VIEW some_facts AS SELECT * FROM facts LIMIT scaled(100000);

-- Customers differ in their rate, and in how long they stay.
CREATE TABLE orders AS
SELECT customer, md5(customer::text) AS email, date '2024-01-01' + day AS day, day / 7 AS week,
       timestamptz '2024-01-01' + (day + random()) * interval '1 day' AS moment,
       round((usual * exp(bell() / 2))::numeric, 2) AS amount
FROM (SELECT customer, usual,
             arrival + floor(stay * random() * sign(generate_series(0, repeats)))::integer AS day
      FROM (SELECT *, floor(least(stay * 0.011 * exp(bell()), 300))::integer AS repeats
            FROM (SELECT customer, floor(1000 * random())::integer AS arrival,
                         -400 * ln(1 - random()) AS stay, 30 * exp(bell() / 2) AS usual
                  FROM generate_series(1, scaled(100000)) AS customer) AS people) AS buyers) AS drawn
WHERE day < 1096 ORDER BY day;

CREATE TABLE customers AS
SELECT customer, btydti_history(day, date '2026-12-31') AS history,
       count(*)::float8 AS purchases, avg(amount)::float8 AS mean_amount
FROM orders GROUP BY customer;
CREATE TABLE some_customers AS
SELECT *, btydti_fit(history) AS fit, history::text AS spelled FROM customers LIMIT scaled(10000);
CREATE TABLE few_customers AS TABLE some_customers LIMIT scaled(1000);
CREATE TABLE one_customer AS
SELECT btydti_history(random() < 0.05, period) AS history
FROM generate_series(1, scaled(100000)) AS period;

CREATE TABLE models AS
SELECT btydti_fit_population(history) AS population, btydti_fit_pooled(history) AS model,
       gamma_gamma_prior(purchases, mean_amount) AS spend,
       hmm_model('{0.5, 0.3, 0.2}', '{{0.9, 0.07, 0.03}, {0.1, 0.8, 0.1}, {0.05, 0.15, 0.8}}',
                 '{{0.85, 0.1, 0.05}, {0.2, 0.7, 0.1}, {0.1, 0.2, 0.7}}') AS hmm
FROM customers;
CREATE TABLE segments AS
SELECT mod(customer, 20) AS segment, btydti_fit_population(history) AS population
FROM some_customers GROUP BY 1;
CREATE TABLE small_segments AS
SELECT mod(customer, scaled(100)) AS segment, btydti_fit_population(history) AS population
FROM some_customers GROUP BY 1;

CREATE TABLE days AS
SELECT customer, step AS day, symbol, symbol = 3 AS purchased
FROM models, generate_series(1, scaled(1000)) AS customer, hmm_simulate(hmm, 200, customer);
CREATE TABLE sequences AS
SELECT customer, array_agg(symbol ORDER BY day) AS symbols,
       array_agg(purchased ORDER BY day) AS flags
FROM days GROUP BY customer;
CREATE TABLE one_sequence AS SELECT array_agg(symbol ORDER BY customer, day) AS symbols FROM days;

CREATE TABLE arms AS
SELECT id, beta_dist(1 + x, 1 + n - x) AS beta, beta_dist(3 + x, n) AS other_beta,
       gamma_dist(1 + x, error) AS gamma, gamma_dist(2 + x, error) AS other_gamma,
       normal_dist(amount, error) AS normal, normal_dist(amount + 1, 1) AS other_normal,
       student_t_dist(n + 2, amount, error) AS t, student_t_dist(9, amount + 1, 1) AS other_t,
       normal_inverse_gamma_dist(amount, n, n, error) AS joint,
       dirichlet_dist('{a, b, c, d}', ARRAY[1 + x, n, error, amount]) AS shares
FROM facts LIMIT scaled(10000);
CREATE TABLE few_arms AS TABLE arms LIMIT scaled(200);
