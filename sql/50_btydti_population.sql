-- A customer base in which customers differ.

CREATE TYPE btydti_population AS (
    format integer, customers bigint, periods bigint, purchases bigint,
    log_likelihood float8, iterations integer, converged boolean,
    p_alive float8, p_dormant float8, p_dead float8, parameters float8[]
);
COMMENT ON TYPE btydti_population IS 'the distribution of BTYDTI parameters over a customer base';

CREATE FUNCTION _btydti_fit_population_final(internal) RETURNS btydti_population
    AS 'MODULE_PATHNAME', 'btydti_fit_population_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _btydti_fit_population_final IS 'final function of btydti_fit_population';

DO $$
DECLARE
    options text;
BEGIN
    FOREACH options IN ARRAY ARRAY['', ', options @extschema@.btydti_options'] LOOP
        EXECUTE pg_catalog.format($sql$
            CREATE FUNCTION @extschema@._btydti_fit_population_add(internal, %1$s) RETURNS internal
                AS 'MODULE_PATHNAME', 'btydti_fit_population_add'
                LANGUAGE c IMMUTABLE PARALLEL SAFE;
            COMMENT ON FUNCTION @extschema@._btydti_fit_population_add(internal, %1$s)
                IS 'transition function of btydti_fit_population';
            CREATE AGGREGATE @extschema@.btydti_fit_population(%1$s) (
                SFUNC = @extschema@._btydti_fit_population_add, STYPE = internal, SSPACE = 1000000,
                FINALFUNC = @extschema@._btydti_fit_population_final, PARALLEL = SAFE);
            COMMENT ON AGGREGATE @extschema@.btydti_fit_population(%1$s)
                IS 'learns from all the histories of a group how its customers differ';
            $sql$, 'history @extschema@.btydti_history' || options);
    END LOOP;
END
$$;

CREATE FUNCTION btydti_population_summary(population btydti_population)
    RETURNS TABLE (quantity text, value float8, meaning text)
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 18;
COMMENT ON FUNCTION btydti_population_summary
    IS 'what a population learnt: rates, spell lengths, the share in each state, convergence';

CREATE FUNCTION btydti_population_nodes(population btydti_population)
    RETURNS TABLE (member text, weight float8, pi float8, p float8, s1 float8, s2 float8, r float8)
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 300;
COMMENT ON FUNCTION btydti_population_nodes
    IS 'the weighted parameter sets that a population consists of';

CREATE FUNCTION btydti_customer_model(population btydti_population, history btydti_history)
    RETURNS btydti_model
    AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION btydti_customer_model
    IS 'one customer''s posterior mean parameters and state, under a population';
