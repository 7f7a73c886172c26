-- Making a pipeline's tables, for its owner alone.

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
