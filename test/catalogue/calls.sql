-- Finds a call that succeeds for each function in the extension, by trying ordinary arguments.
-- What one function returns is offered to the others, so a new function or type needs nothing
-- here unless it wants an unusual value. The extension is left off the search_path.
CREATE SCHEMA catalogue;
SET search_path = catalogue;
SET client_min_messages = error;

CREATE VIEW members AS
SELECT classid, objid FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
WHERE refclassid = 'pg_extension'::regclass AND deptype = 'e' AND extname = 'conjhmm';

CREATE TABLE orders AS
SELECT customer, date '2026-01-01' + customer * n * n % 300 AS day, 10 + customer * n % 17 AS amount
FROM generate_series(1, 30) AS customer, generate_series(1, 1 + customer % 6) AS n;

SELECT extnamespace::regnamespace AS conjhmm FROM pg_extension WHERE extname = 'conjhmm' \gset
SELECT :conjhmm.btydti_register('known', 'orders', 'customer', 'day', 'amount') \gset

-- A value with an argument's name serves that argument alone.
CREATE TABLE ordinary (type regtype, value text, argument text);
INSERT INTO ordinary
SELECT type::regtype, unnest(candidates)
FROM (VALUES
    ('{float8, float4, numeric}', ARRAY['0.05', '0.3', '1', '2', '12']),
    ('{int2, int4, int8}', ARRAY['1', '2', '3', '12']),
    ('{bool}', ARRAY['true', 'false']),
    ('{text, name}', ARRAY['a']),
    ('{bytea}', ARRAY['\x01']),
    ('{date}', ARRAY['2026-06-30', '2026-12-31']),
    ('{timestamp, timestamptz}', ARRAY['2026-03-01 23:30']),
    ('{regclass}', ARRAY['catalogue.orders']),
    ('{regtype[]}', ARRAY['{date}']),
    ('{bool[]}', ARRAY['{f,t,f,f,t,t,f,f}']),
    ('{int2[], int4[], int8[]}', ARRAY['{1,2,2,1,1,2}', '{1,2}']),
    ('{float8[], numeric[]}', ARRAY['{0.4,0.6}', '{{0.7,0.3},{0.2,0.8}}']),
    ('{text[]}', ARRAY['{a,b}'])
) AS pool (types, candidates), unnest(types::text[]) AS type;
INSERT INTO ordinary VALUES
    ('text', 'known', 'name'), ('text', 'new', 'name'), ('text', 'customer', 'customer_column'),
    ('text', 'day', 'day_column'), ('text', 'amount', 'amount_column');

-- `call` passes the ordinary `arguments`, and `result` is not NULL if it succeeds.
CREATE TABLE functions AS
SELECT pg_proc.oid::regprocedure AS signature, proname AS name, prokind AS kind,
       format('%s.%I', pronamespace::regnamespace, proname) AS qualified_name,
       prorettype::regtype AS result_type, pronargs - pronargdefaults AS required,
       ARRAY(SELECT CASE WHEN format_type(type, NULL) ~ '^any.*array' THEN 'text[]'
                         WHEN format_type(type, NULL) ~ '^any' THEN 'date' ELSE type::regtype END
             FROM unnest(proargtypes) AS type) AS types,
       proargnames AS names, NULL::text[] AS arguments, NULL::text AS call,
       NULL::text AS result
FROM pg_proc JOIN members ON (classid, objid) = ('pg_proc'::regclass, pg_proc.oid)
WHERE NOT proargtypes::regtype[] && '{internal, cstring}';

-- An aggregate or window function gets `usual` for three rows and then `arguments` for two.
CREATE FUNCTION statement(f functions, arguments text[], usual text[] DEFAULT NULL,
                          sliding boolean DEFAULT false) RETURNS text LANGUAGE sql AS $$
    SELECT format(
        CASE WHEN f.kind = 'p' THEN 'CALL %s(%s)'
        ELSE 'SELECT max(r::text) FROM (SELECT %s(%s' || CASE
            WHEN f.kind = 'f' THEN ') r'
            WHEN f.kind = 'a' AND NOT sliding THEN ' ORDER BY i) r FROM generate_series(1, 5) i'
            ELSE ') OVER (ORDER BY i ROWS 1 PRECEDING) r FROM generate_series(1, 5) i'
        END || ' OFFSET 0) results' END,
        f.qualified_name,
        string_agg(format(CASE WHEN usual IS NULL OR f.kind IN ('f', 'p') THEN '%L::%s'
                               ELSE 'CASE WHEN i > 3 THEN %L::%s ELSE %L::%2$s END' END,
                          arguments[n], f.types[n], usual[n]), ', ' ORDER BY n))
    FROM generate_subscripts(arguments, 1) AS n
$$;

-- Runs a statement and undoes whatever it changed.
CREATE FUNCTION attempt(statement text, OUT result text, OUT code text, OUT message text)
LANGUAGE plpgsql AS $$
BEGIN
    IF statement ^@ 'CALL' THEN
        EXECUTE statement;
        result := '';
    ELSE
        EXECUTE statement INTO result;
    END IF;
    RAISE SQLSTATE 'UNDO0';
EXCEPTION
    WHEN SQLSTATE 'UNDO0' THEN NULL;
    WHEN OTHERS OR query_canceled THEN
        code := SQLSTATE;
        message := SQLERRM;
END $$;

-- An optional argument is often its default, which may be the only value we could guess.
CREATE FUNCTION guess(f functions, n integer) RETURNS text LANGUAGE sql AS $$
    SELECT CASE WHEN n > f.required AND random() < 0.7
        THEN (catalogue.attempt(format('SELECT (%s)::text',
                                       pg_get_function_arg_default(f.signature, n)))).result
        ELSE (SELECT value FROM catalogue.ordinary
              WHERE type = f.types[n] AND (argument = f.names[n]) IS NOT FALSE
              ORDER BY argument IS NULL, random() LIMIT 1) END
$$;

DO $$
DECLARE
    f functions;
BEGIN
    PERFORM setseed(0);
    FOR round IN 1..200 LOOP
        FOR f IN SELECT * FROM functions WHERE result IS NULL AND (round <= 10 OR name !~ '^_')
                 ORDER BY signature::text LOOP
            f.arguments := ARRAY(SELECT guess(f, n) FROM generate_subscripts(f.types, 1) AS n);
            -- Some aggregates need data that vary.
            f.call := statement(f, f.arguments, guess(f, 1) || f.arguments[2:]);
            f.result := (attempt(f.call)).result;
            UPDATE functions SET arguments = f.arguments, call = f.call, result = f.result
            WHERE signature = f.signature;
            INSERT INTO ordinary SELECT f.result_type, f.result
            WHERE f.result IS NOT NULL AND f.name !~ '^_'
              AND ('pg_type'::regclass, f.result_type) IN (TABLE members);
        END LOOP;
    END LOOP;
END $$;
