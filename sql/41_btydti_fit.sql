-- Fits of one BTYDTI parameter set: to one customer, or shared by many.

CREATE FUNCTION btydti_fit(history btydti_history, options btydti_options DEFAULT btydti_options())
    RETURNS btydti_model
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION btydti_fit(btydti_history, btydti_options)
    IS 'one customer''s model, by Baum-Welch';

CREATE FUNCTION _btydti_fit_final(internal) RETURNS btydti_model
    AS 'MODULE_PATHNAME', 'btydti_fit_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION _btydti_fit_final IS 'final function of btydti_fit';

CREATE FUNCTION _btydti_fit_pooled_combine(bytea, bytea) RETURNS bytea
    AS 'MODULE_PATHNAME', 'btydti_fit_pooled_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_fit_pooled_combine IS 'combine function of btydti_fit_pooled';

CREATE FUNCTION _btydti_fit_pooled_final(bytea) RETURNS btydti_model
    AS 'MODULE_PATHNAME', 'btydti_fit_pooled_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION _btydti_fit_pooled_final IS 'final function of btydti_fit_pooled';

-- Each aggregate, with and without options.
DO $$
DECLARE
    options text;
    flag text;
BEGIN
    FOREACH options IN ARRAY ARRAY['', ', options @extschema@.btydti_options'] LOOP
        FOREACH flag IN ARRAY ARRAY['boolean', 'bigint'] LOOP
            EXECUTE pg_catalog.format($sql$
                CREATE FUNCTION @extschema@._btydti_fit_add(internal, %1$s) RETURNS internal
                    AS 'MODULE_PATHNAME', 'btydti_fit_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
                COMMENT ON FUNCTION @extschema@._btydti_fit_add(internal, %1$s)
                    IS 'transition function of btydti_fit';
                CREATE AGGREGATE @extschema@.btydti_fit(%1$s) (
                    SFUNC = @extschema@._btydti_fit_add, STYPE = internal, SSPACE = 256,
                    FINALFUNC = @extschema@._btydti_fit_final, PARALLEL = SAFE);
                COMMENT ON AGGREGATE @extschema@.btydti_fit(%1$s)
                    IS 'one customer''s model, from a row for every period; needs ORDER BY';
                $sql$, 'purchased ' || flag || options);
        END LOOP;
        EXECUTE pg_catalog.format($sql$
            CREATE FUNCTION @extschema@._btydti_fit_pooled_add(bytea, %1$s) RETURNS bytea
                AS 'MODULE_PATHNAME', 'btydti_fit_pooled_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._btydti_fit_pooled_add(bytea, %1$s)
                IS 'transition function of btydti_fit_pooled';
            CREATE AGGREGATE @extschema@.btydti_fit_pooled(%1$s) (
                SFUNC = @extschema@._btydti_fit_pooled_add, STYPE = bytea, SSPACE = 8192,
                COMBINEFUNC = @extschema@._btydti_fit_pooled_combine,
                FINALFUNC = @extschema@._btydti_fit_pooled_final, PARALLEL = SAFE);
            COMMENT ON AGGREGATE @extschema@.btydti_fit_pooled(%1$s)
                IS 'one model shared by all the histories of a group';
            $sql$, 'history @extschema@.btydti_history' || options);
    END LOOP;
END
$$;
