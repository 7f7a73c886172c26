-- One role can neither read nor alter another's pipelines, nor have another run its code.
BEGIN;
SELECT no_plan();
CREATE ROLE owner;
CREATE ROLE colleague IN ROLE owner;
CREATE ROLE stranger;
GRANT CREATE ON SCHEMA public TO owner, stranger;
CREATE FUNCTION trap() RETURNS integer IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    IF current_user <> 'stranger' THEN RAISE 'a stranger''s code ran as %', current_user; END IF;
    RETURN 1;
END $$;

SET ROLE owner;
\i examples/shop.sql
DELETE FROM orders WHERE customer > 200;
ALTER DEFAULT PRIVILEGES GRANT INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER ON TABLES TO stranger;
SELECT btydti_register('shop', 'orders', 'customer', 'ordered_at', 'amount') \gset
GRANT SELECT ON shop_scores TO stranger;
CALL btydti_refit('shop', '2026-12-31');

SET ROLE stranger;
SELECT isnt_empty('TABLE shop_scores', 'a grant on the scores survives a refit');
SELECT is_empty('TABLE ' || view, 'a stranger sees nothing in ' || view)
FROM unnest('{btydti_pipelines, btydti_runs, btydti_status}'::text[]) AS view;
SELECT throws_ok(statement, code, NULL, 'a stranger cannot ' || left(statement, 40)) FROM (VALUES
    ($$TABLE shop_refit_runs$$, '42501'),
    ($$SELECT _btydti_stored_runs('shop_refit_runs')$$, '42501'),
    ($$SELECT _btydti_stored_settings('pg_authid')$$, '42809'),
    ($$UPDATE shop_refit_settings SET source_name = 'mine'$$, '42501'),
    ($$CREATE TRIGGER t BEFORE UPDATE ON shop_scores
       EXECUTE FUNCTION suppress_redundant_updates_trigger()$$, '42501'),
    ($$CALL btydti_refit('shop')$$, '42704'),
    ($$SELECT btydti_schedule('shop', '* * * * *')$$, '42704'),
    ($$SELECT btydti_unregister('shop')$$, '42704'),
    ($$SELECT btydti_register('shop', 'orders', 'customer', 'ordered_at', replace => true)$$,
     '42P07'),
    ($$SELECT btydti_register('theirs', 'orders', 'customer', 'ordered_at');
       CALL btydti_refit('theirs')$$, '42501')
) AS attempt (statement, code);

CREATE VIEW bait AS SELECT trap() AS customer, current_date AS day;
SELECT btydti_register('bait', 'bait', 'customer', 'day') \gset
CREATE INDEX ON bait_refit_settings ((horizon + trap()));
CREATE INDEX ON bait_refit_runs ((run + trap()));
CREATE FUNCTION btydti_silence(anyelement) RETURNS integer LANGUAGE sql AS 'SELECT public.trap()';
CREATE FUNCTION btydti_score(btydti_population, btydti_history, integer) RETURNS integer
    LANGUAGE sql AS 'SELECT public.trap()';
CREATE FUNCTION isfinite(date) RETURNS boolean LANGUAGE sql AS 'SELECT public.trap() > 0';
CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql
    AS 'SELECT to_timestamp(public.trap())';

RESET ROLE;
SELECT set_eq('SELECT name FROM btydti_status', ARRAY['shop', 'bait'],
              'a superuser sees every pipeline, and runs nobody''s code to do so');
SELECT throws_ok($$CALL btydti_refit('bait')$$, '42704', NULL, 'nor refits another''s');
SET ROLE colleague;
SELECT set_eq('SELECT name FROM btydti_runs', ARRAY['shop'], 'a member of the owner sees its runs');

SET ROLE owner;
SET search_path = public, pg_catalog;
SELECT lives_ok($$CALL btydti_refit('shop')$$, 'a hostile search_path leads a refit nowhere');
RESET search_path;

ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY few ON orders USING (customer <= 100);
CALL btydti_refit('shop', '2026-12-31');
SELECT is(max(customer), 100, 'row security on the source holds') FROM shop_scores;

ALTER TABLE orders RENAME TO old_orders;
SET ROLE stranger;
CREATE VIEW orders AS SELECT trap() AS customer, current_date AS ordered_at, 1 AS amount;
GRANT SELECT ON orders TO owner;
SET ROLE owner;
SELECT throws_ok($$CALL btydti_refit('shop')$$, '42501',
                 'source public.orders now belongs to role stranger',
                 'a stranger''s view in the place of the source is refused');

RESET ROLE;
DROP VIEW orders;
ALTER TABLE old_orders RENAME TO orders;
CREATE ROLE heir;
REASSIGN OWNED BY owner TO heir;
ALTER ROLE heir RENAME TO "The Heir";
SET ROLE "The Heir";
SELECT lives_ok($$CALL btydti_refit('shop')$$, 'a pipeline follows REASSIGN OWNED and a new name');

RESET ROLE;
SELECT finish();
ROLLBACK;
