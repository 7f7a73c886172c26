-- Empirical Bayes. The aggregates share one state, a digest of the units seen.

CREATE FUNCTION _prior_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'prior_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _prior_combine IS 'part of the aggregates that fit a prior';

CREATE FUNCTION _prior_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'prior_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _prior_serialize IS 'part of the aggregates that fit a prior';

CREATE FUNCTION _prior_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'prior_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _prior_deserialize IS 'part of the aggregates that fit a prior';

DO $do$
DECLARE
    in_c CONSTANT text := $$LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME'$$;
    agg record;
    arguments text;
BEGIN
    FOR agg IN
        SELECT * FROM (VALUES
            ('beta_binomial_prior', 'beta_dist', ARRAY['successes %1$s, trials %1$s']),
            ('gamma_poisson_prior', 'gamma_dist', ARRAY['count %1$s, exposure %1$s', 'count %1$s']),
            ('normal_normal_prior', 'normal_dist', ARRAY['estimate %1$s, standard_error %1$s'])
        ) AS aggregates (name, result, forms)
    LOOP
        EXECUTE format($$
            CREATE FUNCTION _%1$s_final(internal) RETURNS %2$s STRICT %3$s, '%1$s_final';
            COMMENT ON FUNCTION _%1$s_final IS 'part of %1$s'
        $$, agg.name, agg.result, in_c);

        FOR arguments IN
            SELECT format(form, type)
            FROM unnest(agg.forms) AS form, unnest(ARRAY['float8', 'numeric']) AS type
        LOOP
            EXECUTE format($$
                CREATE FUNCTION _%1$s_add(internal, %2$s) RETURNS internal %3$s, '%1$s_add';
                COMMENT ON FUNCTION _%1$s_add(internal, %2$s) IS 'part of %1$s';
                CREATE AGGREGATE %1$s(%2$s) (
                    stype = internal, sspace = 16384, sfunc = _%1$s_add, finalfunc = _%1$s_final,
                    combinefunc = _prior_combine, serialfunc = _prior_serialize,
                    deserialfunc = _prior_deserialize, parallel = safe);
                COMMENT ON AGGREGATE %1$s(%2$s) IS
                    'the prior under which the units, one a row, are likeliest'
            $$, agg.name, arguments, in_c);
        END LOOP;
    END LOOP;
END
$do$;

