-- In schema public: a value of each of the extension's types, and a pipeline with two runs.
\i test/catalogue/calls.sql

SELECT format('CREATE TABLE public.stored_values AS SELECT %s',
              string_agg(format('%L::%s AS %I', value, type, typname), ', ' ORDER BY typname))
FROM (SELECT DISTINCT ON (type) type, value FROM ordinary
      ORDER BY type, length(value) DESC, value) longest
JOIN pg_type ON pg_type.oid = type JOIN members ON (classid, objid) = ('pg_type'::regclass, type)
\gexec

CREATE TABLE public.orders AS TABLE orders;
DROP SCHEMA catalogue CASCADE;
SET search_path = public, :conjhmm;

CREATE TABLE histories AS
SELECT customer, btydti_history(day, date '2026-12-31') AS history FROM orders GROUP BY customer;

SELECT btydti_register('shop', 'orders', 'customer', 'day', 'amount', time_zone => 'Asia/Tokyo',
                       options => btydti_options(tolerance => 1e-7 / 3));
CALL btydti_refit('shop', date '2026-06-30');
CALL btydti_refit('shop', date '2026-12-31');
