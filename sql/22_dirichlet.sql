-- Dirichlet-categorical: the shares of labelled categories.

CREATE TYPE dirichlet_dist AS (labels text[], alpha float8[]);
COMMENT ON TYPE dirichlet_dist IS 'Dirichlet distribution of the shares of labelled categories';

CREATE FUNCTION dirichlet_dist(labels text[], alpha float8[]) RETURNS dirichlet_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION dirichlet_dist IS 'builds a Dirichlet distribution, with its labels in byte order';

CREATE FUNCTION dirichlet_marginal(d dirichlet_dist, label text) RETURNS beta_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION dirichlet_marginal IS 'distribution of one label''s share';

CREATE FUNCTION dirichlet_marginals(d dirichlet_dist) RETURNS TABLE (label text, share beta_dist)
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION dirichlet_marginals IS 'distribution of each label''s share';

CREATE FUNCTION dist_mean(d dirichlet_dist) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'dirichlet_mean' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION dist_mean(dirichlet_dist) IS 'mean shares, in the byte order of the labels';

CREATE FUNCTION dist_sample(d dirichlet_dist) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'dirichlet_sample' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED COST 200;
COMMENT ON FUNCTION dist_sample(dirichlet_dist) IS
    'a random draw of the shares, in the byte order of the labels';

CREATE FUNCTION _labels_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'labels_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _labels_combine IS 'part of the dirichlet_categorical aggregates';

CREATE FUNCTION _labels_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'labels_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _labels_serialize IS 'part of the dirichlet_categorical aggregates';

CREATE FUNCTION _labels_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'labels_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _labels_deserialize IS 'part of the dirichlet_categorical aggregates';

CREATE FUNCTION _dirichlet_categorical_posterior_final(internal) RETURNS dirichlet_dist
    AS 'MODULE_PATHNAME', 'dirichlet_categorical_posterior_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _dirichlet_categorical_posterior_final IS 'part of dirichlet_categorical_posterior';

CREATE FUNCTION _dirichlet_categorical_log_marginal_final(internal) RETURNS float8
    AS 'MODULE_PATHNAME', 'dirichlet_categorical_log_marginal_final'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _dirichlet_categorical_log_marginal_final IS
    'part of dirichlet_categorical_log_marginal';

DO $do$
DECLARE
    form record;
    part text;
    agg record;
BEGIN
    -- A label of another type is kept as it prints, which settings such as DateStyle may change.
    FOR form IN
        SELECT concat_ws(', ', 'label ' || type, count, prior) AS arguments, volatility, prior
        FROM (VALUES ('text', 'IMMUTABLE'), ('anyelement', 'STABLE')) AS labels (type, volatility),
             unnest(ARRAY[NULL, 'count float8']) AS count,
             unnest(ARRAY[NULL, 'prior dirichlet_dist']) AS prior
    LOOP
        FOREACH part IN ARRAY ARRAY['labels_add', 'labels_remove'] LOOP
            EXECUTE format($$
                CREATE FUNCTION _%1$s(internal, %2$s) RETURNS internal
                    AS 'MODULE_PATHNAME', '%1$s' LANGUAGE c %3$s PARALLEL SAFE;
                COMMENT ON FUNCTION _%1$s(internal, %2$s) IS
                    'part of the dirichlet_categorical aggregates'
            $$, part, form.arguments, form.volatility);
        END LOOP;

        FOR agg IN
            SELECT 'dirichlet_categorical_posterior' AS name,
                   'posterior of the shares of the labels' AS description
            UNION ALL
            SELECT 'dirichlet_categorical_log_marginal', 'log marginal likelihood of the labels'
            WHERE form.prior IS NOT NULL
        LOOP
            EXECUTE format($$
                CREATE AGGREGATE %1$s(%2$s) (
                    stype = internal, sspace = 2048, sfunc = _labels_add, finalfunc = _%1$s_final,
                    combinefunc = _labels_combine, serialfunc = _labels_serialize,
                    deserialfunc = _labels_deserialize, parallel = safe,
                    mstype = internal, msspace = 2048, msfunc = _labels_add,
                    minvfunc = _labels_remove, mfinalfunc = _%1$s_final);
                COMMENT ON AGGREGATE %1$s(%2$s) IS %3$L
            $$, agg.name, form.arguments, agg.description);
        END LOOP;
    END LOOP;
END
$do$;

