-- What the catalogue declares of each object, against rules and against how it behaves.
BEGIN;
\i test/catalogue/calls.sql

CREATE VIEW declared AS
SELECT pg_proc.oid::regprocedure AS signature, pg_proc.*,
       proargtypes::regtype[] && '{timestamptz, anyelement}' AS reads_settings,
       proname ~ '_sample$' AS draws_at_random,
       prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql')
           OR proname ~ '^(_btydti_stored_|_btydti_may_commit|btydti_backtest|_mark_)' AS may_use_tables
FROM pg_proc JOIN members ON (classid, objid) = ('pg_proc'::regclass, pg_proc.oid);

CREATE VIEW aggregates AS
SELECT * FROM declared JOIN pg_aggregate ON aggfnoid = signature,
LATERAL (SELECT ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn, aggmtransfn,
                      aggminvtransfn, aggmfinalfn]::oid[]) AS _ (parts);

-- These two are 26 hours apart, so never on the same day.
CREATE FUNCTION result_in(zone text, seed float8, f functions) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('timezone', zone, true), setseed(seed);
    SELECT result FROM attempt(regexp_replace(f.call,
                                              '(?=''::timestamp with time zone)', '+00', 'g'));
$$;
CREATE TABLE varying AS
SELECT signature FROM functions WHERE result IS NOT NULL
AND result_in('Pacific/Kiritimati', 0.1, functions) <> result_in('Etc/GMT+12', 0.2, functions);

SET search_path = public, catalogue;
SELECT no_plan();

SELECT is_empty($$
    SELECT pg_describe_object(classid, objid, 0) FROM members
    WHERE (classid, objid) NOT IN (SELECT classoid, objoid FROM pg_description)
      AND (classid, objid) NOT IN (SELECT 'pg_type'::regclass, pg_type.oid
                                   FROM pg_type LEFT JOIN pg_class ON pg_class.oid = typrelid
                                   WHERE typcategory = 'A' OR relkind = 'v')$$,
    'every object has a comment');

SELECT isnt_empty('TABLE varying', 'some results vary with the time zone or the seed');
SELECT is_empty(format('SELECT signature FROM %s', breach), rule) FROM (VALUES
    ($$varying JOIN declared USING (signature) WHERE provolatile = 'i'$$,
     'none of those is immutable'),
    ($$declared WHERE reads_settings AND provolatile <> 's'$$,
     'whatever reads the time zone, or prints a value of any type, is stable'),
    ($$declared WHERE draws_at_random AND (provolatile <> 'v' OR proparallel = 's')$$,
     'a random draw is volatile, and stays with the leader''s seed'),
    ($$declared WHERE NOT (reads_settings OR draws_at_random OR may_use_tables)
       AND (provolatile, proparallel) <> ('i', 's')$$,
     'all else in C is immutable and parallel safe'),
    ($$declared WHERE provolatile = 'v' AND proparallel = 's'$$,
     'nothing volatile is parallel safe'),
    ($$declared WHERE prosecdef OR proleakproof$$, 'nothing borrows rights'),
    ($$declared WHERE proisstrict AND pg_get_function_arguments(oid) ~ 'DEFAULT NULL'$$,
     'no strict function has a NULL default'),
    ($$declared WHERE NOT proisstrict AND oid IN (
           SELECT unnest(ARRAY[typinput, typoutput, typreceive, typsend]) FROM pg_type
           UNION SELECT unnest(ARRAY[aggserialfn, aggdeserialfn]) FROM pg_aggregate)$$,
     'input, output and serialisation functions are strict'),
    ($$aggregates WHERE EXISTS (
           SELECT FROM pg_proc part WHERE part.oid = ANY (parts)
           AND (part.provolatile > aggregates.provolatile OR part.proparallel <> 's'))$$,
     'an aggregate promises no more than its parts'),
    ($$declared WHERE proname !~ '^_' AND oid IN (SELECT unnest(parts) FROM aggregates)$$,
     'those parts are named as internal'),
    ($$aggregates WHERE aggtransspace = 0 AND (SELECT typlen = -1 OR typname = 'internal'
                                               FROM pg_type WHERE oid = aggtranstype)$$,
     'the planner knows the size of each state'),
    ($$aggregates WHERE aggtranstype = 'internal'::regtype
       AND aggcombinefn <> 0 AND aggserialfn = 0$$,
     'a state that combines can leave its worker'),
    ($$aggregates WHERE proname ~ '_posterior$|^btydti_fit_pooled$' AND proname !~ '^dirichlet'
       AND (aggcombinefn = 0 OR aggtranstype = 'internal'::regtype)$$,
     'the numeric posteriors and the pooled fit have states that Citus can ship and combine')
) AS rules (breach, rule);

SELECT finish();
ROLLBACK;
