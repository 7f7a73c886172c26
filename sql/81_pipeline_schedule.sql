-- A pipeline's pg_cron job.

CREATE FUNCTION _btydti_job_command(name text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'CALL @extschema@.btydti_refit(' || quote_literal(name) || '::pg_catalog.text)'
$$;
COMMENT ON FUNCTION _btydti_job_command IS 'the statement that pg_cron runs for a pipeline';

CREATE FUNCTION _btydti_jobs(name text, owner name) RETURNS TABLE (id bigint, schedule text)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Anyone might make a schema named cron, but only a superuser the extension.
    IF EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_cron') THEN
        IF has_schema_privilege('cron', 'USAGE') THEN
            RETURN QUERY SELECT jobid, job.schedule FROM cron.job
            WHERE (username, database, command) =
                  (owner, current_database(), @extschema@._btydti_job_command(name));
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION _btydti_jobs IS 'the pg_cron jobs in this database that refit a pipeline';

CREATE FUNCTION btydti_schedule(name text, schedule text) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    settings @extschema@.btydti_refit_settings := @extschema@._btydti_lock_pipeline(name);
    command text := @extschema@._btydti_job_command(name);
BEGIN
    IF schedule IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'schedule must not be NULL',
            HINT = 'For 03:00 each day, write ''0 3 * * *''.';
    ELSIF (@extschema@._btydti_source(settings)).has_periods THEN
        RAISE feature_not_supported USING
            MESSAGE = format('pipeline %L counts integer periods, so no clock gives its as_of',
                             name),
            HINT = 'Schedule a CALL btydti_refit(name, as_of) of your own with cron.schedule.';
    ELSIF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_cron') THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = format('pg_cron is not installed in database %I', current_database()),
            DETAIL = format('If it is in another database, run this there: '
                            'SELECT cron.schedule_in_database(%L, %L, %L, %L, %L);',
                            current_database() || ' ' || name, schedule, command,
                            current_database(), current_user),
            HINT = 'Otherwise install it (postgresql-<version>-cron on Debian), add it to '
                   'shared_preload_libraries, set cron.database_name to this database, restart, '
                   'and run CREATE EXTENSION pg_cron.';
    ELSIF NOT has_schema_privilege('cron', 'USAGE') THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('role %I may not use pg_cron', current_user),
            HINT = format('Have a superuser run GRANT USAGE ON SCHEMA cron TO %I.', current_user);
    END IF;
    PERFORM @extschema@.btydti_unschedule(name);
    RETURN cron.schedule('btydti_refit ' || name, schedule, command);
END $$;
COMMENT ON FUNCTION btydti_schedule IS 'has pg_cron refit a pipeline, and gives the job''s id';

CREATE FUNCTION btydti_unschedule(name text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    job bigint;
BEGIN
    -- The pipeline need not exist: its tables may have been dropped by hand.
    FOR job IN SELECT id FROM @extschema@._btydti_jobs(name, current_user) LOOP
        PERFORM cron.unschedule(job);
    END LOOP;
    RETURN FOUND;
END $$;
COMMENT ON FUNCTION btydti_unschedule IS 'removes a pipeline''s pg_cron job; false if it had none';
