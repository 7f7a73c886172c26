-- The aggregates that build a history.

CREATE FUNCTION _btydti_history_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'btydti_history_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_combine IS 'combine function of btydti_history';

CREATE FUNCTION _btydti_history_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'btydti_history_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_serialize IS 'serialisation function of btydti_history';

CREATE FUNCTION _btydti_history_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'btydti_history_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_deserialize IS 'deserialisation function of btydti_history';

CREATE FUNCTION _btydti_history_final(internal) RETURNS btydti_history
    AS 'MODULE_PATHNAME', 'btydti_history_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_history_final IS 'final function of btydti_history';

-- Each form, for each type of day. Two integers are (day, as_of), never (purchased, day).
DO $$
DECLARE
    form record;
BEGIN
    FOR form IN
        WITH flags (flag) AS (VALUES ('boolean'), ('bigint')),
        days (day, bound) AS (
            VALUES ('date', 'date'), ('timestamp', 'date'), ('timestamptz', 'date'),
                   ('bigint', 'bigint'))
        SELECT 'period' AS item, 'purchased ' || flag AS arguments, NULL AS day,
               'a history with one period for each row; needs ORDER BY' AS meaning
        FROM flags
        UNION ALL
        SELECT 'day', 'purchased ' || flag || ', day ' || day, day,
               'a history from the first to the last day seen'
        FROM flags, days WHERE flag <> day
        UNION ALL
        SELECT 'order', 'day ' || day || ', as_of ' || bound, day,
               'a history of orders, from the day after the first through as_of'
        FROM days
        UNION ALL
        SELECT 'order', 'day ' || day || ', since ' || bound || ', as_of ' || bound, day,
               'a history of orders, from since through as_of'
        FROM days
    LOOP
        EXECUTE pg_catalog.format($sql$
            CREATE FUNCTION @extschema@._btydti_history_add_%1$s(internal, %2$s) RETURNS internal
                AS 'MODULE_PATHNAME', 'btydti_history_add_%1$s' LANGUAGE c %3$s PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._btydti_history_add_%1$s(internal, %2$s)
                IS 'transition function of btydti_history';
            CREATE AGGREGATE @extschema@.btydti_history(%2$s) (
                SFUNC = @extschema@._btydti_history_add_%1$s, STYPE = internal, SSPACE = 96,
                FINALFUNC = @extschema@._btydti_history_final, PARALLEL = SAFE %4$s);
            COMMENT ON AGGREGATE @extschema@.btydti_history(%2$s) IS %5$L;
            $sql$, form.item, form.arguments,
            CASE form.day WHEN 'timestamptz' THEN 'STABLE' ELSE 'IMMUTABLE' END,
            CASE WHEN form.day IS NOT NULL THEN ',
                COMBINEFUNC = @extschema@._btydti_history_combine,
                SERIALFUNC = @extschema@._btydti_history_serialize,
                DESERIALFUNC = @extschema@._btydti_history_deserialize' END,
            form.meaning);
    END LOOP;
END
$$;
