-- Checks on the table or view that a pipeline or a backtest reads.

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
