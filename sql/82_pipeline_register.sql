CREATE FUNCTION _btydti_column_type(source regclass, argument text, name text, allowed regtype[])
RETURNS regtype LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    type regtype := (SELECT atttypid FROM pg_attribute
                     WHERE attrelid = source AND attname::text = name AND attnum > 0
                       AND NOT attisdropped);
BEGIN
    IF type IS NULL THEN
        RAISE undefined_column USING
            MESSAGE = format('%s (%L) is not a column of %s', argument, name, source),
            HINT = 'Give the name as it is stored, without double quotes.';
    END IF;
    WHILE (SELECT typtype = 'd' FROM pg_type WHERE oid = type) LOOP
        type := (SELECT typbasetype FROM pg_type WHERE oid = type);
    END LOOP;
    IF type <> ALL (allowed) THEN
        RAISE datatype_mismatch USING
            MESSAGE = format('%s (%L) is of type %s', argument, name, type),
            HINT = format('Use a view that casts it to one of: %s.',
                          array_to_string(allowed, ', '));
    END IF;
    RETURN type;
END $$;
COMMENT ON FUNCTION _btydti_column_type IS 'a column''s base type, if it is among those allowed';

CREATE FUNCTION _btydti_source(settings btydti_refit_settings, OUT relation regclass,
                               OUT day_type regtype, OUT has_periods boolean,
                               OUT amount_type regtype)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source text := format('%I.%I', settings.source_schema, settings.source_name);
    owner name;
BEGIN
    SELECT oid, pg_get_userbyid(relowner) INTO relation, owner FROM pg_class
    WHERE oid = to_regclass(source) AND relkind IN ('r', 'p', 'v', 'm', 'f');
    IF NOT FOUND THEN
        RAISE undefined_table USING MESSAGE = format('there is no table or view %s', source),
            HINT = 'If the source has moved, call btydti_register with replace => true.';
    END IF;
    -- Whoever owns the source chooses code that the refit runs.
    IF owner IS DISTINCT FROM settings.source_owner
       AND NOT pg_has_role(owner, current_user, 'MEMBER') THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('source %s now belongs to role %I', source, owner),
            HINT = 'If you trust that role, call btydti_register with replace => true.';
    END IF;

    PERFORM @extschema@._btydti_column_type(relation, 'customer_column'::text,
                                            settings.customer_column, NULL::regtype[]);
    day_type := @extschema@._btydti_column_type(relation, 'day_column'::text, settings.day_column,
        '{date, timestamp, timestamptz, int2, int4, int8}'::regtype[]);
    has_periods := day_type = ANY ('{int2, int4, int8}'::regtype[]);
    IF settings.amount_column IS NOT NULL THEN
        amount_type := @extschema@._btydti_column_type(relation, 'amount_column'::text,
            settings.amount_column,
            '{numeric, float4, float8, money, int2, int4, int8}'::regtype[]);
    END IF;
END $$;
COMMENT ON FUNCTION _btydti_source IS 'finds and checks a pipeline''s source as it is now';

CREATE FUNCTION _btydti_revoke_from_others(relation regclass, privileges text[]) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    revocation text;
BEGIN
    FOR revocation IN
        SELECT format('REVOKE %s ON %s FROM %s', privilege_type, relation,
                      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM pg_class, aclexplode(relacl)
        WHERE oid = relation AND grantee <> relowner AND privilege_type = ANY (privileges)
    LOOP
        EXECUTE revocation;
    END LOOP;
END $$;
COMMENT ON FUNCTION _btydti_revoke_from_others IS
    'takes back default privileges that would let another role steer a refit';

-- A constraint marks the table as ours: unlike an OID or a comment, it survives every restore.
CREATE FUNCTION _btydti_scores_table(name text, create_missing boolean) RETURNS regclass
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    settings @extschema@.btydti_refit_settings := @extschema@._btydti_lock_pipeline(name);
    scores text := (@extschema@._btydti_own_pipeline(name)).scores;
    mark text := 'refit of ' || name;
BEGIN
    IF to_regclass(scores) IS NULL THEN
        IF NOT create_missing THEN
            RETURN NULL;
        END IF;
        EXECUTE format($sql$
            CREATE TABLE %s (customer, p_alive, p_dormant, p_dead, expected_purchases, p_purchase)
            AS SELECT source.%I, 0::float8, 0::float8, 0::float8, 0::float8, 0::float8
            FROM %s source WITH NO DATA$sql$,
            scores, settings.customer_column, (@extschema@._btydti_source(settings)).relation);
        EXECUTE format('ALTER TABLE %s ADD PRIMARY KEY (customer), ADD CONSTRAINT %I CHECK (true)',
                       scores, mark);
        PERFORM @extschema@._btydti_revoke_from_others(scores::regclass, ARRAY['TRIGGER']);
    END IF;

    IF NOT EXISTS (SELECT FROM pg_class JOIN pg_constraint ON conrelid = pg_class.oid
                   WHERE pg_class.oid = scores::regclass AND conname = mark
                     AND pg_get_userbyid(relowner) = current_user) THEN
        RAISE duplicate_table USING
            MESSAGE = format('%s exists and is not the scores table of pipeline %L', scores, name),
            HINT = 'Rename it, or give the pipeline another name.';
    END IF;
    IF create_missing AND settings.amount_column IS NOT NULL AND NOT EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = scores::regclass AND attname = 'clv') THEN
        EXECUTE format('ALTER TABLE %s ADD clv float8', scores);
    END IF;
    RETURN scores;
END $$;
COMMENT ON FUNCTION _btydti_scores_table IS 'a pipeline''s scores table, and never anyone else''s';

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

CREATE FUNCTION _btydti_create_pipeline(name text, schema name) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    settings text := format('%I.%I', schema, name || '_refit_settings');
    runs text := format('%I.%I', schema, name || '_refit_runs');
BEGIN
    IF schema = '' OR schema ^@ 'pg_' THEN
        RAISE invalid_schema_name USING
            MESSAGE = format('a pipeline cannot be kept in schema %L', schema),
            HINT = 'Name another with schema => ''...''.';
    END IF;
    EXECUTE format('CREATE TABLE %s OF %s', settings, '@extschema@.btydti_refit_settings');
    -- Without a key, a publication of all tables would forbid the UPDATE that locks it.
    EXECUTE format('ALTER TABLE %s ADD PRIMARY KEY (source_name)', settings);
    EXECUTE format('CREATE TABLE %s OF %s (PRIMARY KEY (run))', runs,
                   '@extschema@.btydti_refit_run');
    PERFORM @extschema@._btydti_revoke_from_others(created::regclass,
        ARRAY['INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'TRIGGER'])
    FROM unnest(ARRAY[settings, runs]) AS created;
END $$;
COMMENT ON FUNCTION _btydti_create_pipeline IS 'makes a new pipeline''s settings and runs tables';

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
