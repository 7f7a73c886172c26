-- forgeries(type, value) gives the hostile neighbours of a value, as literals.
SET check_function_bodies = off;

CREATE TABLE extremes AS
SELECT type::regtype, unnest(candidates) AS value
FROM (VALUES
    ('{float8, numeric}', '{NaN, Infinity, -Infinity, 0, -1, 1, 1.7e308, -1.7e308, 5e-324, 1e-300,
                            1e19, 0.9999999999999999}'::text[]),
    ('{numeric}', '{1e1000, 1e-1000}'),
    ('{float4}', '{NaN, Infinity, -Infinity, 0, -1, 3e38, 1e-45}'),
    ('{int2, int4, int8}', '{0, -1, 1, 32767, -32768}'),
    ('{int4, int8}', '{2147483647, -2147483648}'),
    ('{int8}', '{9223372036854775807, -9223372036854775808}'),
    ('{bool}', '{true, false}'),
    ('{date, timestamp, timestamptz}', '{infinity, -infinity, 4713-01-01 BC, 294276-12-31}'),
    ('{date}', '{5874897-12-31}'),
    ('{text, name}', ARRAY['', $$'"\%s;$$, 'flat', 'hdi', repeat('é', 5000)]),
    ('{regclass}', '{0, 4294967295, pg_class_oid_index, pg_class}')
) AS pool (types, candidates), unnest(types::text[]) AS type;

-- Histories cannot be forged, but these are valid: no periods, no purchases, nothing but, and long.
INSERT INTO extremes
SELECT pg_typeof(history), history::text FROM (
    SELECT :conjhmm.btydti_history(purchased)
    FROM (VALUES ('{}'::boolean[]), ('{f}'), ('{t}'), (array_fill(true, '{300}'))) AS _ (purchased)
    UNION ALL
    SELECT :conjhmm.btydti_history(day, 1, 1000000) FROM unnest('{1, 500000}'::int[]) AS day
) AS histories (history);

CREATE FUNCTION quoted(value text) RETURNS text LANGUAGE sql
RETURN '"' || regexp_replace(value, '(["\\])', '\\\1', 'g') || '"';

-- At most that many positions from 1 to length, the first ones and the last among them.
CREATE FUNCTION positions(length integer, most integer) RETURNS SETOF integer LANGUAGE sql AS $$
    SELECT n FROM generate_series(1, length) AS n
    ORDER BY n > most / 2 AND n < length, hashint4(n) LIMIT most
$$;

CREATE FUNCTION forged_bytes(bytes bytea) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT (bytes || bytes)::text
    UNION
    SELECT forged::text FROM positions(length(bytes), 40) AS n, unnest(ARRAY[
        substr(bytes, 1, n - 1), set_byte(bytes, n - 1, 0), set_byte(bytes, n - 1, 127),
        substr(overlay(bytes PLACING '\xffffffffffffffff' FROM n), 1, length(bytes))]) AS forged
$$;

CREATE FUNCTION forged_arrays(element regtype, value text) RETURNS SETOF text LANGUAGE sql AS $$
    WITH flat (items) AS (SELECT ARRAY(SELECT unnest(value::text[])))
    SELECT unnest(ARRAY['{}', ARRAY[items]::text, ARRAY[value::text[], value::text[]]::text,
                        items[2:]::text, (items || items)::text, items[:1]::text,
                        format('[-5:%s]=%s', cardinality(items) - 6, items)]) FROM flat
    UNION
    -- In the array's own shape.
    SELECT regexp_replace(value, '"([^"\\]|\\.)*"|[^{},]+',
                          replace(coalesce(quoted(forged), 'NULL'), '\', '\\'), 1, n)
    FROM flat, positions(cardinality(items), 8) AS n, forgeries(element, items[n]) AS forged
$$;

CREATE FUNCTION forged_composites(type regtype, value text) RETURNS SETOF text LANGUAGE sql AS $$
    WITH fields AS MATERIALIZED (
        SELECT attnum, atttypid,
               (attempt(format('SELECT (%L::%s).%I::text', value, type, attname))).result AS field
        FROM pg_type JOIN pg_attribute ON attrelid = typrelid
        WHERE pg_type.oid = type AND attnum > 0 AND NOT attisdropped
    )
    SELECT (SELECT '(' || string_agg(
                coalesce(quoted(CASE attnum WHEN changed.attnum THEN forged ELSE field END), ''),
                ',' ORDER BY attnum) || ')' FROM fields)
    FROM fields changed, forgeries(atttypid, field) AS forged
    UNION
    SELECT '(' || repeat(',', count(*)::integer - 1) || ')' FROM fields
$$;

CREATE FUNCTION forgeries(type regtype, value text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    definition pg_type := (SELECT pg_type FROM pg_type WHERE oid = type);
BEGIN
    value := coalesce(value, (SELECT min(o.value) FROM ordinary o WHERE o.type = forgeries.type));
    RETURN QUERY VALUES (NULL), (value);
    IF definition.typtype = 'c' THEN
        RETURN QUERY SELECT forged_composites(type, value);
    ELSIF definition.typcategory = 'A' THEN
        RETURN QUERY SELECT forged_arrays(definition.typelem, value);
    ELSIF type = 'bytea'::regtype THEN
        RETURN QUERY SELECT forged_bytes(value::bytea);
    ELSE
        RETURN QUERY SELECT e.value FROM extremes e WHERE e.type = forgeries.type;
    END IF;
END $$;
