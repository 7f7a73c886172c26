-- The conjugate aggregates. Each form is declared for every numeric type that it reads directly,
-- since a cast on each row would cost more than the aggregate's own work. Other types reach float8.
DO $do$
DECLARE
    in_c CONSTANT text := $$LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME'$$;
    agg record;
    arguments text;
    part text;
BEGIN
    FOR agg IN
        SELECT model || suffix AS name, coalesce(scalar, dist) AS result, dist, forms, direct,
               heading || subject AS description,
               scalar IS NULL OR model = 'beta_binomial' AS has_default_prior
        FROM (VALUES
            ('beta_binomial', 'beta_dist', 'a probability, from successes in trials',
             '{{successes, number, trials, number}, {success, flag, NULL, NULL}}'::text[]),
            ('gamma_poisson', 'gamma_dist', 'a rate, from counts over exposure',
             '{{count, number, exposure, number}, {count, number, NULL, NULL}}'),
            ('gamma_exponential', 'gamma_dist', 'a hazard rate, from durations that may be censored',
             '{{duration, number, observed, flag}, {duration, number, NULL, NULL}}'),
            ('normal_normal', 'normal_dist', 'a mean, from measurements of known sd',
             '{{x, number, known_sd, number}}'),
            ('normal_inverse_gamma', 'normal_inverse_gamma_dist',
             'a mean and a variance, from measurements', '{{x, number, NULL, NULL}}')
        ) AS models (model, dist, subject, forms)
        CROSS JOIN (VALUES
            ('_posterior', NULL, 'posterior of ',
             jsonb '{"number": ["integer", "bigint", "float8", "numeric"],
                     "flag": ["boolean", "integer", "float8"]}'),
            ('_log_marginal', 'float8', 'log marginal likelihood in the model of ',
             '{"number": ["float8"], "flag": ["boolean", "float8"]}')
        ) AS kinds (suffix, scalar, heading, direct)
    LOOP
        EXECUTE format($$
            CREATE FUNCTION _%1$s_combine(bytea, bytea) RETURNS bytea STRICT %2$s, '%1$s_combine';
            COMMENT ON FUNCTION _%1$s_combine IS 'part of %1$s';
            CREATE FUNCTION _%1$s_final(bytea) RETURNS %3$s STRICT %2$s, '%1$s_final';
            COMMENT ON FUNCTION _%1$s_final IS 'part of %1$s'
        $$, agg.name, in_c, agg.result);

        FOR arguments IN
            SELECT concat_ws(', ', agg.forms[form][1] || ' ' || first_type,
                             agg.forms[form][3] || ' ' || second_type, prior)
            FROM generate_subscripts(agg.forms, 1) AS form
            CROSS JOIN jsonb_array_elements_text(agg.direct -> agg.forms[form][2]) AS first_type
            LEFT JOIN jsonb_array_elements_text(agg.direct -> agg.forms[form][4]) AS second_type ON true
            CROSS JOIN (
                SELECT NULL WHERE agg.has_default_prior
                UNION ALL SELECT 'prior ' || agg.dist
                UNION ALL SELECT string_agg(format('prior_%s float8', attname), ', ' ORDER BY attnum)
                FROM pg_attribute WHERE attrelid = agg.dist::regclass
            ) AS priors (prior)
        LOOP
            FOREACH part IN ARRAY ARRAY[agg.name || '_add', agg.name || '_remove'] LOOP
                EXECUTE format($$
                    CREATE FUNCTION _%1$s(bytea, %2$s) RETURNS bytea %3$s, '%1$s';
                    COMMENT ON FUNCTION _%1$s(bytea, %2$s) IS 'part of %4$s'
                $$, part, arguments, in_c, agg.name);
            END LOOP;
            EXECUTE format($$
                CREATE AGGREGATE %1$s(%2$s) (
                    stype = bytea, sspace = 128, sfunc = _%1$s_add, finalfunc = _%1$s_final,
                    combinefunc = _%1$s_combine, parallel = safe,
                    mstype = bytea, msspace = 128, msfunc = _%1$s_add, minvfunc = _%1$s_remove,
                    mfinalfunc = _%1$s_final);
                COMMENT ON AGGREGATE %1$s(%2$s) IS %3$L
            $$, agg.name, arguments, agg.description);
        END LOOP;
    END LOOP;
END
$do$;

