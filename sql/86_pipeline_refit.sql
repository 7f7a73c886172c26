-- A refit's transactions, and the record of its run.

CREATE FUNCTION _btydti_may_commit() RETURNS boolean
AS 'MODULE_PATHNAME', 'btydti_may_commit' LANGUAGE C;
COMMENT ON FUNCTION _btydti_may_commit IS 'whether the calling procedure may COMMIT';

CREATE FUNCTION _btydti_start_run(name text) RETURNS btydti_refit_run
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    run @extschema@.btydti_refit_run;
BEGIN
    PERFORM @extschema@._btydti_lock_pipeline(name);
    SELECT coalesce(max(earlier.run), 0) + 1 INTO run.run
    FROM @extschema@._btydti_stored_runs((@extschema@._btydti_own_pipeline(name)).runs) earlier;
    run.status := 'running';
    run.started_at := clock_timestamp();
    run.pid := pg_backend_pid();
    PERFORM @extschema@._btydti_save_run(name, run);
    RETURN run;
END $$;
COMMENT ON FUNCTION _btydti_start_run IS 'records that a refit has begun';

CREATE FUNCTION _btydti_set_as_of(settings btydti_refit_settings, as_of text,
                                  INOUT run btydti_refit_run)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
BEGIN
    PERFORM set_config('timezone', settings.time_zone, true);
    IF (@extschema@._btydti_source(settings)).has_periods THEN
        run.as_of_period := as_of;
        IF as_of IS NULL THEN
            RAISE null_value_not_allowed USING
                MESSAGE = format('as_of is needed, since column %I holds integer periods',
                                 settings.day_column),
                HINT = 'Pass the last complete period: CALL btydti_refit(name, as_of).';
        END IF;
    ELSE
        run.as_of := coalesce(as_of::date, run.started_at::date - 1);
        IF NOT isfinite(run.as_of) THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('as_of (%s) must be finite', as_of);
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION _btydti_set_as_of IS 'settles the last day or period that a run covers';

CREATE FUNCTION _btydti_complete_run(name text, settings btydti_refit_settings,
                                     run btydti_refit_run)
RETURNS void LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET timezone = 'UTC'
AS $$
DECLARE
    began timestamptz := clock_timestamp();
BEGIN
    PERFORM set_config('timezone', settings.time_zone, true);
    PERFORM @extschema@._btydti_read_customers(settings, run);
    run := @extschema@._btydti_count_rows(settings, run);
    run.read_time := clock_timestamp() - began;

    run := @extschema@._btydti_fit_customers(settings, run);
    run.fit_time := clock_timestamp() - began - run.read_time;

    PERFORM @extschema@._btydti_replace_scores(name, settings, run);
    DROP TABLE pg_temp._btydti_customers;
    run.finished_at := clock_timestamp();
    run.score_time := run.finished_at - began - run.read_time - run.fit_time;

    run.status := 'succeeded';
    PERFORM @extschema@._btydti_save_run(name, run);
END $$;
COMMENT ON FUNCTION _btydti_complete_run IS 'reads, fits and scores, and records the success';

-- The start is committed first, so that even a crash leaves a trace; the scores and the record of
-- success then commit together. A procedure that commits can have no SET search_path, so this one
-- uses no operator and no unqualified name.
CREATE PROCEDURE btydti_refit(name text, as_of anycompatible DEFAULT NULL::date)
LANGUAGE plpgsql AS $$
DECLARE
    may_commit boolean := @extschema@._btydti_may_commit();
    run @extschema@.btydti_refit_run;
    settings @extschema@.btydti_refit_settings;
BEGIN
    IF may_commit THEN
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    END IF;
    run := @extschema@._btydti_start_run(name);
    IF may_commit THEN
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    END IF;

    settings := @extschema@._btydti_lock_pipeline(name);
    BEGIN
        run := @extschema@._btydti_set_as_of(settings, as_of::pg_catalog.text, run);
        PERFORM @extschema@._btydti_complete_run(name, settings, run);
    EXCEPTION WHEN OTHERS OR query_canceled THEN
        IF may_commit THEN
            run.status := 'failed';
            run.finished_at := pg_catalog.clock_timestamp();
            run.error_code := SQLSTATE;
            run.error := SQLERRM;
            PERFORM @extschema@._btydti_save_run(name, run);
            COMMIT;
        END IF;
        RAISE;
    END;
END $$;
COMMENT ON PROCEDURE btydti_refit IS 'fits a pipeline''s models anew and replaces its scores';
