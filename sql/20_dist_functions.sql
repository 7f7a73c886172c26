-- Summaries and comparisons. One C function serves each for every type in the list.

CREATE TYPE dist_interval AS (lower float8, upper float8);
COMMENT ON TYPE dist_interval IS 'A credible interval';

DO $do$
DECLARE
    plain CONSTANT text := 'IMMUTABLE STRICT PARALLEL SAFE';
    over_rows CONSTANT text := 'WINDOW IMMUTABLE PARALLEL SAFE COST 1000';
    f record;
BEGIN
    FOR f IN
        SELECT *, replace(arguments, '$', dist) AS typed
        FROM unnest(ARRAY['beta_dist', 'gamma_dist', 'normal_dist', 'student_t_dist',
                          'normal_inverse_gamma_dist']) AS dist
        CROSS JOIN (VALUES
            ('dist_mean', 'd $', 'float8', plain, 'dist_mean', 'mean, or NULL if there is none'),
            ('dist_sd', 'd $', 'float8', plain, 'dist_sd', 'standard deviation'),
            ('dist_mode', 'd $', 'float8', plain, 'dist_mode', 'where the density is highest'),
            ('dist_pdf', 'd $, x float8', 'float8', plain, 'dist_pdf', 'density at x'),
            ('dist_cdf', 'd $, x float8', 'float8', plain || ' COST 20', 'dist_cdf',
             'probability of x or less'),
            ('dist_quantile', 'd $, prob float8', 'float8', plain || ' COST 50', 'dist_quantile',
             'the value with that probability below it'),
            ('dist_sample', 'd $', 'float8', 'VOLATILE STRICT PARALLEL RESTRICTED COST 50',
             'dist_sample', 'a random draw, repeatable with setseed'),
            ('credible_interval',
             'd $, level float8 DEFAULT 0.95, method text DEFAULT ''equal_tailed''',
             'dist_interval', plain || ' COST 100', 'credible_interval',
             'interval that holds that probability; method is equal_tailed or hdi'),
            ('prob_greater', 'a $, b $', 'float8', plain || ' COST 1000', 'dist_prob_greater',
             'probability that a exceeds b'),
            ('expected_loss', 'chosen $, other $', 'float8', plain || ' COST 1000',
             'dist_expected_loss', 'expected amount by which other beats chosen, or 0'),
            ('lift_interval', 'treatment $, control $, level float8 DEFAULT 0.95', 'dist_interval',
             plain || ' COST 10000', 'dist_lift_interval',
             'equal-tailed interval of treatment / control - 1'),
            ('prob_best', 'd $', 'float8', over_rows, 'window_prob_best',
             'probability that this row is the greatest of its partition'),
            ('expected_loss', 'd $', 'float8', over_rows, 'window_expected_loss',
             'expected amount by which the greatest of the partition beats this row')
        ) AS functions (name, arguments, result, traits, symbol, description)
    LOOP
        EXECUTE format($$
            CREATE FUNCTION %1$s(%2$s) RETURNS %4$s AS 'MODULE_PATHNAME', %5$L LANGUAGE c %6$s;
            COMMENT ON FUNCTION %1$s(%3$s) IS %7$L
        $$, f.name, f.typed, regexp_replace(f.typed, ' DEFAULT [^,]+', '', 'g'), f.result, f.symbol,
            f.traits, f.description);
    END LOOP;
END
$do$;

CREATE FUNCTION mean_marginal(d normal_inverse_gamma_dist) RETURNS student_t_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mean_marginal IS 'distribution of the mean alone';

CREATE FUNCTION precision_marginal(d normal_inverse_gamma_dist) RETURNS gamma_dist
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION precision_marginal IS 'distribution of 1 / variance alone';

