-- Forecasts, value, decoding and simulation, under one model or under a population.

CREATE TYPE btydti_score AS (
    p_alive float8, p_dormant float8, p_dead float8, expected_purchases float8, p_purchase float8
);
COMMENT ON TYPE btydti_score IS 'a customer''s state now, and their purchases over a horizon';

CREATE TYPE btydti_purchase_interval AS (lower integer, upper integer);
COMMENT ON TYPE btydti_purchase_interval IS 'a predictive interval for one customer''s purchases';

CREATE TYPE btydti_total_purchases AS (expected float8, sd float8, lower float8, upper float8);
COMMENT ON TYPE btydti_total_purchases IS 'a forecast of a group''s purchases, with its interval';

CREATE FUNCTION btydti_score(fit btydti_model, horizon bigint DEFAULT 90) RETURNS btydti_score
    AS 'MODULE_PATHNAME', 'btydti_score_of_fit' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION btydti_score(btydti_model, bigint)
    IS 'state and forecast from a fit''s own last state';

CREATE FUNCTION _btydti_total_purchases_final(internal) RETURNS btydti_total_purchases
    AS 'MODULE_PATHNAME', 'btydti_total_purchases_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_total_purchases_final IS 'final function of btydti_total_purchases';

-- Each of the rest, for both kinds of model.
DO $$
DECLARE
    history constant text := 'history @extschema@.btydti_history';
    valuation constant text := 'value_per_purchase float8, annual_discount float8, '
        'horizon bigint DEFAULT NULL, periods_per_year float8 DEFAULT 365';
    kind text;
    f record;
    level text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['model', 'population'] LOOP
        FOR f IN SELECT * FROM (VALUES
            ('btydti_score', history || ', horizon bigint DEFAULT 90',
                '@extschema@.btydti_score STRICT',
                'a customer''s state now, and their purchases over a horizon'),
            ('btydti_clv', history || ', ' || valuation, 'float8',
                'the discounted value of a customer''s future purchases'),
            ('btydti_new_customer_clv', valuation, 'float8',
                'the discounted value of a new customer''s purchases after their first'),
            ('btydti_purchase_interval',
                history || ', horizon bigint DEFAULT 90, level float8 DEFAULT 0.9',
                '@extschema@.btydti_purchase_interval STRICT',
                'a predictive interval for a customer''s purchases over a horizon'),
            ('btydti_log_likelihood', history, 'float8 STRICT',
                'the log of a history''s probability'),
            ('btydti_decode', history,
                'TABLE (period integer, day date, purchased boolean, p_alive float8, '
                'p_dormant float8, p_dead float8, state text, period_number bigint) STRICT',
                'each period''s state probabilities, and the most probable path'),
            ('btydti_simulate', 'customers bigint, periods bigint, seed bigint',
                'TABLE (customer integer, period integer, purchased boolean, state text) STRICT',
                'simulated customers, a row for each period')
        ) AS functions (name, arguments, result, description) LOOP
            EXECUTE pg_catalog.format($sql$
                CREATE FUNCTION @extschema@.%1$s(model @extschema@.btydti_%2$s, %3$s) RETURNS %4$s
                    AS 'MODULE_PATHNAME', '%1$s_of_%2$s' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
                COMMENT ON FUNCTION @extschema@.%1$s(@extschema@.btydti_%2$s, %5$s) IS %6$L;
                $sql$, f.name, kind, f.arguments, f.result,
                pg_catalog.regexp_replace(f.arguments, ' DEFAULT [^,]+', '', 'g'), f.description);
        END LOOP;

        FOREACH level IN ARRAY ARRAY['', ', level float8'] LOOP
            EXECUTE pg_catalog.format($sql$
                CREATE FUNCTION @extschema@._btydti_total_purchases_add(internal, %1$s)
                    RETURNS internal AS 'MODULE_PATHNAME', 'btydti_total_purchases_add_of_%2$s'
                    LANGUAGE c IMMUTABLE PARALLEL SAFE COST 200;
                COMMENT ON FUNCTION @extschema@._btydti_total_purchases_add(internal, %1$s)
                    IS 'transition function of btydti_total_purchases';
                CREATE AGGREGATE @extschema@.btydti_total_purchases(%1$s) (
                    SFUNC = @extschema@._btydti_total_purchases_add, STYPE = internal,
                    SSPACE = 100000, FINALFUNC = @extschema@._btydti_total_purchases_final,
                    PARALLEL = SAFE);
                COMMENT ON AGGREGATE @extschema@.btydti_total_purchases(%1$s)
                    IS 'a group''s purchases over a horizon, with a predictive interval';
                $sql$,
                'model @extschema@.btydti_' || kind || ', ' || history || ', horizon bigint' || level,
                kind);
        END LOOP;
    END LOOP;
END
$$;
