-- What each posterior says of the next observation.
DO $do$
DECLARE
    f record;
BEGIN
    FOR f IN
        SELECT prefix || suffix AS name, concat_ws(', ', 'd ' || dist, point, size) AS arguments,
               size_default, heading || subject AS description
        FROM (VALUES
            ('predictive', 'beta_dist', 'trials float8', 'DEFAULT 1', 'successes in further trials'),
            ('predictive', 'gamma_dist', 'exposure float8', 'DEFAULT 1', 'events in further exposure'),
            ('predictive', 'normal_dist', 'known_sd float8', '', 'the next measurement'),
            ('predictive', 'normal_inverse_gamma_dist', NULL, '', 'the next measurement'),
            ('predictive_duration', 'gamma_dist', NULL, '', 'the next duration')
        ) AS models (prefix, dist, size, size_default, subject)
        CROSS JOIN (VALUES
            ('_pdf', 'x float8', 'predictive probability or density of '),
            ('_cdf', 'x float8', 'predictive probability of x or less for '),
            ('_quantile', 'prob float8', 'predictive quantile of ')
        ) AS kinds (suffix, point, heading)
    LOOP
        EXECUTE format($$
            CREATE FUNCTION %1$s(%2$s %3$s) RETURNS float8
                AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
            COMMENT ON FUNCTION %1$s(%2$s) IS %4$L
        $$, f.name, f.arguments, f.size_default, f.description);
    END LOOP;
END
$do$;

