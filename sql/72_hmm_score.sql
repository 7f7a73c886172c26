-- What an hmm_model says about sequences, and how well it fits.

CREATE FUNCTION hmm_log_likelihood(model hmm_model, symbols integer[]) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hmm_log_likelihood IS 'the log-probability of a sequence';

CREATE FUNCTION hmm_next_symbol(model hmm_model, symbols integer[]) RETURNS float8[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hmm_next_symbol IS 'the probability of each symbol, one step after a sequence';

CREATE FUNCTION hmm_viterbi(model hmm_model, symbols integer[]) RETURNS integer[]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hmm_viterbi IS 'the likeliest path of states';

CREATE FUNCTION hmm_state_probabilities(model hmm_model, symbols integer[]) RETURNS float8[][]
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION hmm_state_probabilities
    IS 'the probability of each state at each step, given the whole sequence';

CREATE FUNCTION hmm_decode(model hmm_model, symbols integer[])
    RETURNS TABLE (step integer, state integer, probabilities float8[])
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 100;
COMMENT ON FUNCTION hmm_decode
    IS 'for each step, its state on the likeliest path and the probability of every state';

CREATE FUNCTION hmm_simulate(model hmm_model, length integer, seed bigint)
    RETURNS TABLE (step integer, state integer, symbol integer)
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 100;
COMMENT ON FUNCTION hmm_simulate IS 'a sequence drawn from the model, the same for the same seed';

CREATE FUNCTION hmm_aic(fit hmm_model) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hmm_aic IS 'Akaike''s information criterion of a fit; lower is better';

CREATE FUNCTION hmm_bic(fit hmm_model) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hmm_bic IS 'the Bayesian information criterion of a fit; lower is better';

