-- Registering a pipeline, and removing it.

CREATE FUNCTION _btydti_check_settings(settings btydti_refit_settings) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    fault record;
BEGIN
    SELECT * INTO fault FROM (VALUES
        ('horizon', settings.horizon::text,
         settings.horizon BETWEEN 1 AND 1e9, 'between 1 and 1000000000'),
        ('annual_discount', settings.annual_discount::text,
         settings.annual_discount >= 0 AND settings.annual_discount < 'Infinity',
         'finite and at least 0'),
        ('clv_horizon', settings.clv_horizon::text,
         coalesce(settings.clv_horizon BETWEEN 1 AND 1e9, true),
         'between 1 and 1000000000, or NULL for ever'),
        ('periods_per_year', settings.periods_per_year::text,
         settings.periods_per_year > 0 AND settings.periods_per_year < 'Infinity',
         'finite and above 0'),
        ('options', NULL, num_nonnulls(settings.options) = 1, 'a btydti_options'),
        ('time_zone', NULL, settings.time_zone IS NOT NULL, 'a time zone'),
        ('max_fit_customers', settings.max_fit_customers::text,
         settings.max_fit_customers >= 100, 'at least 100'),
        ('keep_runs', settings.keep_runs::text, settings.keep_runs >= 1, 'at least 1'),
        ('stale_after', settings.stale_after::text, settings.stale_after >= 0, 'at least 0')
    ) AS rule (argument, value, holds, expected) WHERE holds IS NOT TRUE;
    IF FOUND THEN
        RAISE invalid_parameter_value USING MESSAGE = format('%s (%s) must be %s',
            fault.argument, coalesce(fault.value, 'NULL'), fault.expected);
    END IF;
    PERFORM set_config('timezone', settings.time_zone, true), @extschema@._btydti_source(settings);
END $$;
COMMENT ON FUNCTION _btydti_check_settings IS 'refuses today what would fail in tonight''s refit';

-- The defaults of time_zone and schema are evaluated under the caller's settings, not ours.
CREATE FUNCTION btydti_register(
    name text, source regclass, customer_column text, day_column text,
    amount_column text DEFAULT NULL, horizon bigint DEFAULT 90,
    annual_discount float8 DEFAULT 0.1, clv_horizon bigint DEFAULT NULL,
    periods_per_year float8 DEFAULT 365, options btydti_options DEFAULT btydti_options(),
    time_zone text DEFAULT current_setting('timezone'),
    max_fit_customers integer DEFAULT 1000000, keep_runs integer DEFAULT 100,
    stale_after integer DEFAULT 3, schema name DEFAULT current_schema(),
    replace boolean DEFAULT false)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- What is left of an identifier after the longest suffix.
    longest_name constant integer := 48;
    settings @extschema@.btydti_refit_settings;
BEGIN
    IF (octet_length(name) BETWEEN 1 AND longest_name) IS NOT TRUE THEN
        RAISE invalid_name USING
            MESSAGE = format('name (%L) must have 1 to %s bytes', name, longest_name);
    END IF;
    SELECT nspname, relname, pg_get_userbyid(relowner), customer_column, day_column, amount_column,
           horizon, annual_discount, clv_horizon, periods_per_year, options, time_zone,
           max_fit_customers, keep_runs, stale_after
    INTO settings FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE pg_class.oid = source;
    IF NOT FOUND THEN
        RAISE undefined_table USING MESSAGE = format('source (%L) is no table or view', source);
    END IF;
    PERFORM @extschema@._btydti_check_settings(settings);

    IF NOT EXISTS (SELECT FROM @extschema@._btydti_pipeline_tables p
                   WHERE p.name = btydti_register.name AND p.owner = current_user) THEN
        PERFORM @extschema@._btydti_create_pipeline(name, coalesce(schema, settings.source_schema));
    ELSIF replace THEN
        PERFORM @extschema@._btydti_lock_pipeline(name);
    ELSE
        RAISE duplicate_object USING MESSAGE = format('pipeline %L already exists', name),
            HINT = 'To change its settings and keep its runs, pass replace => true.';
    END IF;
    -- In place, so that a refit that waits for this row goes on with the new settings.
    EXECUTE format($sql$
        WITH changed AS (UPDATE %1$s SET (%2$s) = ROW(($1).*) RETURNING 1)
        INSERT INTO %1$s SELECT ($1).* WHERE NOT EXISTS (SELECT FROM changed)$sql$,
        (@extschema@._btydti_own_pipeline(name)).settings,
        (SELECT string_agg(field, ', ') FROM json_object_keys(to_json(settings)) AS field))
    USING settings;
    RETURN @extschema@._btydti_scores_table(name, true);
END $$;
COMMENT ON FUNCTION btydti_register IS
    'records a refit pipeline over a table or view of orders, and gives its scores table';

CREATE FUNCTION btydti_unregister(name text, drop_scores boolean DEFAULT false) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    pipeline @extschema@._btydti_pipeline_tables := @extschema@._btydti_own_pipeline(name);
    scores regclass;
BEGIN
    -- Waits out a running refit here, where it holds up no reader of the status view.
    PERFORM @extschema@._btydti_lock_pipeline(name), @extschema@.btydti_unschedule(name);
    IF drop_scores THEN
        scores := @extschema@._btydti_scores_table(name, false);
    END IF;
    EXECUTE 'DROP TABLE ' || concat_ws(', ', pipeline.settings, pipeline.runs, scores);
END $$;
COMMENT ON FUNCTION btydti_unregister IS
    'removes a pipeline with its job and runs, and on request its scores';
