-- Every function and aggregate, with each argument in turn made hostile, with several at once, and
-- with forged aggregate states. Each call gives a result or a specific error.
BEGIN;
\i test/catalogue/calls.sql
\i test/catalogue/forgeries.sql

CREATE TABLE hostile AS
SELECT signature, n, forged
FROM functions, generate_subscripts(types, 1) AS n,
     LATERAL (SELECT DISTINCT forgeries(types[n], arguments[n])) AS _ (forged)
WHERE name !~ '^_' OR (SELECT lanname FROM pg_proc JOIN pg_language ON pg_language.oid = prolang
                       WHERE pg_proc.oid = signature) = 'c';
CREATE INDEX ON hostile (signature, n);

CREATE TABLE calls AS
SELECT signature, statement(functions, changed, usual, sliding)
FROM functions JOIN hostile USING (signature),
     LATERAL (SELECT arguments[:n - 1] || forged || arguments[n + 1:]) AS _ (changed),
     LATERAL (VALUES (NULL, false), (arguments, false), (arguments, true)) AS forms (usual, sliding)
WHERE usual IS NULL OR kind = 'a' OR kind = 'w' AND sliding
UNION
SELECT signature, statement(functions, ARRAY(
    SELECT forged FROM generate_subscripts(types, 1) AS position,
    LATERAL (SELECT forged FROM hostile WHERE (signature, n) = (functions.signature, position)
             ORDER BY md5(concat(draw, n, forged)) LIMIT 1) AS drawn ORDER BY position))
FROM functions, generate_series(1, 20) AS draw
WHERE cardinality(types) > 1 AND signature IN (SELECT signature FROM hostile);

-- Anyone may make an aggregate from our parts, with a first state of their own choosing.
CREATE FUNCTION from_state(f functions, parts text, state text) RETURNS text LANGUAGE sql AS $$
    SELECT format('CREATE AGGREGATE catalogue.%I(%s) (STYPE = %s, %s %s); %s', f.name,
                  array_to_string(f.types, ', '), aggtranstype::regtype, parts,
                  ', INITCOND = ' || quote_literal(state),
                  replace(f.call, f.qualified_name, 'catalogue.' || f.name))
    FROM pg_aggregate WHERE aggfnoid = f.signature
$$;

-- Overloads that share their C code share their states.
CREATE TABLE states AS
SELECT *
FROM (SELECT DISTINCT ON (prosrc, aggfinalfn) functions AS f, aggtransfn, aggcombinefn, agginitval,
             aggtranstype::regtype AS type,
             coalesce(', FINALFUNC = ' || nullif(aggfinalfn, 0)::regproc, '') AS final
      FROM functions JOIN pg_aggregate ON aggfnoid = signature JOIN pg_proc ON oid = aggtransfn
      WHERE aggtranstype <> 'internal'::regtype
      ORDER BY prosrc, aggfinalfn, pronargs DESC, signature::text) aggregates,
     LATERAL (SELECT result AS state
              FROM attempt(from_state(f, 'SFUNC = ' || aggtransfn, agginitval))) sample,
     forgeries(type, state) AS forged;

INSERT INTO calls
SELECT (f).signature, from_state(f, 'SFUNC = ' || aggtransfn || final, forged) FROM states
UNION
SELECT (f).signature, format($$
    CREATE AGGREGATE catalogue.merged(%1$s) (STYPE = %1$s, SFUNC = %2$s %3$s);
    SELECT catalogue.merged(literal::%1$s)::text FROM unnest(%4$L::text[]) AS literal$$,
    type, aggcombinefn, final, merged)
FROM states,
     LATERAL (VALUES (ARRAY[state, forged]), (ARRAY[forged, state]), (ARRAY[forged])) _ (merged)
WHERE aggcombinefn <> 0;

CREATE TABLE outcomes (signature regprocedure, statement text, result text, code text, message text);
CREATE PROCEDURE run(signature regprocedure, statement text) LANGUAGE sql AS $$
    INSERT INTO outcomes SELECT signature, statement, * FROM attempt(statement)
$$;

-- A call that asks for billions of rows or steps may run until it is stopped. No other may.
\set asks_for_much 'statement ~ ''32767|2147483647|9223372036854775807'''
\o /dev/null
SET statement_timeout = '60s';
SELECT format('CALL run(%s, %L)', signature::oid, statement)
FROM calls WHERE NOT :asks_for_much \gexec
-- The timer may fire as a call ends, past its handler. psql then undoes that statement alone.
\set ON_ERROR_ROLLBACK on
\set ON_ERROR_STOP off
SELECT 'SET statement_timeout = 200',
       format('CALL run(%s, %L)', signature::oid, statement),
       'RESET statement_timeout'
FROM calls WHERE :asks_for_much \gexec
\set ON_ERROR_STOP on
\set ON_ERROR_ROLLBACK off
\o

CREATE VIEW faults AS
SELECT DISTINCT ON (signature::oid, code) code, message, left(result, 200) AS result,
       left(statement, 600) AS statement,
       CASE WHEN code = '57014' THEN 'hang' WHEN code IS NULL THEN 'NaN' ELSE 'error' END AS kind
FROM outcomes
WHERE code ~ '^(XX|P0001|P0004|53|58|42601|42883|42725|42846)'
   OR code = '57014' AND NOT :asks_for_much
   OR result ~ 'NaN' AND statement !~ 'NaN|CREATE AGGREGATE';

SET search_path = public, catalogue;
SELECT plan(8);
SELECT is_empty($$SELECT signature FROM functions WHERE result IS NULL AND name !~ '^_'
                  AND name <> 'btydti_schedule'$$,
                'each public function has a call that succeeds, from which the others depart');
SELECT is_empty('SELECT DISTINCT (f).signature FROM states WHERE state IS NULL',
                'each state has a sample');
SELECT set_has($$SELECT signature FROM outcomes WHERE statement ~ 'merged' AND result IS NOT NULL$$,
               'SELECT (f).signature FROM states WHERE aggcombinefn <> 0',
               'and can be merged from its text, as Citus does');
SELECT ok(count(result) > 0 AND count(code) > 0, format('%s calls were answered and %s refused',
                                                        count(result), count(code))) FROM outcomes;
SELECT cmp_ok(count(*)::numeric, '>', 0.95 * (SELECT count(*) FROM calls WHERE :asks_for_much),
              'few outcomes are lost to the timer') FROM outcomes WHERE :asks_for_much;
SELECT is_empty($$SELECT * FROM faults WHERE kind = 'error'$$, 'no error is an internal one');
SELECT is_empty($$SELECT * FROM faults WHERE kind = 'hang'$$, 'no call hangs');
SELECT is_empty($$SELECT * FROM faults WHERE kind = 'NaN'$$, 'no call makes a NaN');
SELECT finish();
ROLLBACK;
