-- Distributions as values. Each constructor validates; so does every function that is handed one.

CREATE TYPE beta_dist AS (alpha float8, beta float8);
COMMENT ON TYPE beta_dist IS 'beta distribution of a probability';

CREATE FUNCTION beta_dist(alpha float8, beta float8) RETURNS beta_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION beta_dist IS 'builds a beta distribution';

CREATE TYPE gamma_dist AS (shape float8, scale float8);
COMMENT ON TYPE gamma_dist IS 'gamma distribution of a rate, with mean shape * scale';

CREATE FUNCTION gamma_dist(shape float8, scale float8 DEFAULT NULL, rate float8 DEFAULT NULL)
    RETURNS gamma_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION gamma_dist IS 'builds a gamma distribution from its scale, or its rate by name';

CREATE TYPE normal_dist AS (mean float8, sd float8);
COMMENT ON TYPE normal_dist IS 'normal distribution; an sd of 0 is certainty';

CREATE FUNCTION normal_dist(mean float8, sd float8) RETURNS normal_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION normal_dist IS 'builds a normal distribution';

CREATE TYPE student_t_dist AS (df float8, location float8, scale float8);
COMMENT ON TYPE student_t_dist IS 'Student t distribution, shifted and scaled';

CREATE FUNCTION student_t_dist(df float8, location float8, scale float8) RETURNS student_t_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION student_t_dist IS 'builds a Student t distribution';

CREATE TYPE normal_inverse_gamma_dist AS (mean float8, weight float8, shape float8, scale float8);
COMMENT ON TYPE normal_inverse_gamma_dist IS
    'joint distribution of a normal mean and variance; summaries describe the mean';

CREATE FUNCTION normal_inverse_gamma_dist(mean float8, weight float8, shape float8, scale float8)
    RETURNS normal_inverse_gamma_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION normal_inverse_gamma_dist IS 'builds a normal-inverse-gamma distribution';

