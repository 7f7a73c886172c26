-- One BTYDTI parameter set, and the options of a fit.

CREATE TYPE btydti_model AS (
    pi float8, p float8, s1 float8, s2 float8, r float8,
    log_likelihood float8, iterations integer, converged boolean, periods bigint, purchases bigint,
    p_alive float8, p_dormant float8, p_dead float8
);
COMMENT ON TYPE btydti_model IS 'one set of BTYDTI parameters, and how its fit went';

CREATE FUNCTION btydti_model(pi float8, p float8, s1 float8, s2 float8, r float8)
    RETURNS btydti_model
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION btydti_model
    IS 'a model from its chances: start alive (pi), buy (p), sleep (s1), die (s2), wake (r)';

CREATE TYPE btydti_options AS (
    prior text, dormancy boolean, initial btydti_model, max_iterations integer, tolerance float8,
    accelerate boolean, progress boolean
);
COMMENT ON TYPE btydti_options IS 'the settings of a BTYDTI fit';

CREATE FUNCTION btydti_options(
    prior text DEFAULT 'weak', dormancy boolean DEFAULT true, initial btydti_model DEFAULT NULL,
    max_iterations integer DEFAULT NULL, tolerance float8 DEFAULT NULL,
    accelerate boolean DEFAULT true, progress boolean DEFAULT false) RETURNS btydti_options
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION btydti_options IS 'the settings of a BTYDTI fit, with defaults for the rest';
