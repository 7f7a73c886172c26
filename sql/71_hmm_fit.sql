-- Baum-Welch for any discrete HMM: on one sequence, or pooled over many.

CREATE FUNCTION _hmm_fit_final(internal) RETURNS hmm_model
    AS 'MODULE_PATHNAME', 'hmm_fit_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION _hmm_fit_final IS 'final function of hmm_fit and hmm_fit_pooled';

CREATE FUNCTION _hmm_fit_pooled_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'hmm_fit_pooled_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _hmm_fit_pooled_combine IS 'combine function of hmm_fit_pooled';

CREATE FUNCTION _hmm_fit_pooled_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'hmm_fit_pooled_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _hmm_fit_pooled_serialize IS 'serialisation function of hmm_fit_pooled';

CREATE FUNCTION _hmm_fit_pooled_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'hmm_fit_pooled_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _hmm_fit_pooled_deserialize IS 'deserialisation function of hmm_fit_pooled';

-- Each form, with a number of states and with options.
DO $$
DECLARE
    name text;
    type text;
BEGIN
    FOR name, type IN VALUES ('states', 'integer'), ('options', '@extschema@.hmm_options') LOOP
        EXECUTE pg_catalog.format($sql$
            CREATE FUNCTION @extschema@.hmm_fit(symbols integer[], %1$s %2$s)
                RETURNS @extschema@.hmm_model AS 'MODULE_PATHNAME', 'hmm_fit_%1$s'
                LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100000;
            COMMENT ON FUNCTION @extschema@.hmm_fit(integer[], %2$s)
                IS 'the HMM of one sequence, by Baum-Welch';

            CREATE FUNCTION @extschema@._hmm_fit_add(internal, bigint, %2$s) RETURNS internal
                AS 'MODULE_PATHNAME', 'hmm_fit_add_%1$s' LANGUAGE c IMMUTABLE PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._hmm_fit_add(internal, bigint, %2$s)
                IS 'transition function of hmm_fit';
            CREATE AGGREGATE @extschema@.hmm_fit(symbol bigint, %1$s %2$s) (
                SFUNC = @extschema@._hmm_fit_add, STYPE = internal, SSPACE = 4096,
                FINALFUNC = @extschema@._hmm_fit_final, PARALLEL = SAFE);
            COMMENT ON AGGREGATE @extschema@.hmm_fit(bigint, %2$s)
                IS 'the HMM of one sequence, from a row for every step; needs ORDER BY';

            CREATE FUNCTION @extschema@._hmm_fit_pooled_add(internal, integer[], %2$s)
                RETURNS internal
                AS 'MODULE_PATHNAME', 'hmm_fit_pooled_add_%1$s' LANGUAGE c IMMUTABLE PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._hmm_fit_pooled_add(internal, integer[], %2$s)
                IS 'transition function of hmm_fit_pooled';
            CREATE AGGREGATE @extschema@.hmm_fit_pooled(symbols integer[], %1$s %2$s) (
                SFUNC = @extschema@._hmm_fit_pooled_add, STYPE = internal, SSPACE = 65536,
                COMBINEFUNC = @extschema@._hmm_fit_pooled_combine,
                SERIALFUNC = @extschema@._hmm_fit_pooled_serialize,
                DESERIALFUNC = @extschema@._hmm_fit_pooled_deserialize,
                FINALFUNC = @extschema@._hmm_fit_final, PARALLEL = SAFE);
            COMMENT ON AGGREGATE @extschema@.hmm_fit_pooled(integer[], %2$s)
                IS 'one HMM shared by all the sequences of a group';
            $sql$, name, type);
    END LOOP;
END
$$;

