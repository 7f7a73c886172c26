-- Any discrete hidden Markov model, and the options of a fit.

CREATE TYPE hmm_model AS (
    start float8[], transition float8[][], emission float8[][],
    log_likelihood float8, iterations integer, converged boolean,
    observations bigint, free_parameters integer
);
COMMENT ON TYPE hmm_model IS 'a discrete hidden Markov model, and how its fit went';

CREATE FUNCTION hmm_model(start float8[], transition float8[][], emission float8[][])
    RETURNS hmm_model
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hmm_model(float8[], float8[], float8[])
    IS 'a model from its start vector and its transition and emission matrices';

CREATE FUNCTION hmm_model(model btydti_model) RETURNS hmm_model
    AS 'MODULE_PATHNAME', 'hmm_model_from_btydti' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hmm_model(btydti_model)
    IS 'BTYDTI as an HMM: states alive, dormant and dead; symbols no purchase and purchase';

CREATE CAST (btydti_model AS hmm_model) WITH FUNCTION hmm_model(btydti_model) AS ASSIGNMENT;
COMMENT ON CAST (btydti_model AS hmm_model) IS 'BTYDTI as an HMM';

CREATE TYPE hmm_options AS (
    states integer, initial hmm_model, max_iterations integer, tolerance float8,
    accelerate boolean, restarts integer, seed bigint, symbols integer
);
COMMENT ON TYPE hmm_options IS 'the settings of an HMM fit';

CREATE FUNCTION hmm_options(
    states integer DEFAULT NULL, initial hmm_model DEFAULT NULL,
    max_iterations integer DEFAULT NULL, tolerance float8 DEFAULT NULL,
    accelerate boolean DEFAULT true, restarts integer DEFAULT NULL, seed bigint DEFAULT 0,
    symbols integer DEFAULT NULL) RETURNS hmm_options
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hmm_options IS 'the settings of an HMM fit, with defaults for the rest';

