-- The gamma-gamma model of spend.

CREATE TYPE gamma_gamma_model AS (p float8, q float8, gamma float8);
COMMENT ON TYPE gamma_gamma_model IS 'how amounts vary within customers (p) and between them';

CREATE FUNCTION gamma_gamma_model(p float8, q float8, gamma float8) RETURNS gamma_gamma_model
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION gamma_gamma_model IS 'a spend model from its parameters';

CREATE FUNCTION gamma_gamma_mean(prior gamma_gamma_model, purchases float8, mean_amount float8)
    RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION gamma_gamma_mean IS 'the expected amount of a customer''s next purchase';

CREATE FUNCTION _gamma_gamma_prior_add(internal, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'gamma_gamma_prior_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION _gamma_gamma_prior_add IS 'transition function of gamma_gamma_prior';

CREATE FUNCTION _gamma_gamma_prior_final(internal) RETURNS gamma_gamma_model
    AS 'MODULE_PATHNAME', 'gamma_gamma_prior_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _gamma_gamma_prior_final IS 'final function of gamma_gamma_prior';

CREATE AGGREGATE gamma_gamma_prior(purchases float8, mean_amount float8) (
    SFUNC = _gamma_gamma_prior_add, STYPE = internal, SSPACE = 16384,
    COMBINEFUNC = _prior_combine, SERIALFUNC = _prior_serialize, DESERIALFUNC = _prior_deserialize,
    FINALFUNC = _gamma_gamma_prior_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE gamma_gamma_prior(float8, float8)
    IS 'a spend model by maximum marginal likelihood, from a row for each customer';
