-- A pipeline is three ordinary tables of the role that registered it: <name>_refit_settings,
-- <name>_refit_runs and <name>_scores. The extension holds no rows of its own, so rights, dumps,
-- restores and changes of owner are PostgreSQL's. The first two are typed tables: the catalogue
-- finds them by their type, and an upgrade alters them all with ALTER TYPE ... CASCADE.

CREATE TYPE btydti_refit_settings AS (
    -- By name, so that a source which is dropped and rebuilt each night still serves.
    source_schema name,
    source_name name,
    source_owner name,
    customer_column text,
    day_column text,
    amount_column text,
    horizon bigint,
    annual_discount float8,
    clv_horizon bigint,
    periods_per_year float8,
    options btydti_options,
    time_zone text,
    max_fit_customers integer,
    keep_runs integer,
    stale_after integer
);
COMMENT ON TYPE btydti_refit_settings IS 'the row of a pipeline''s <name>_refit_settings table';

CREATE TYPE btydti_refit_run AS (
    run bigint,
    status text,
    as_of date,
    as_of_period bigint,
    started_at timestamptz,
    finished_at timestamptz,
    pid integer,
    error_code text,
    error text,
    model btydti_population,
    spend gamma_gamma_model,
    customers bigint,
    customers_fitted bigint,
    rows_read bigint,
    rows_without_customer bigint,
    rows_without_day bigint,
    rows_after_as_of bigint,
    rows_not_purchases bigint,
    rows_without_amount bigint,
    periods_since_last_order integer,
    read_time interval,
    fit_time interval,
    score_time interval
);
COMMENT ON TYPE btydti_refit_run IS 'a row of a pipeline''s <name>_refit_runs table';

CREATE FUNCTION _btydti_stored_settings(regclass) RETURNS SETOF btydti_refit_settings
AS 'MODULE_PATHNAME', 'btydti_stored_rows' LANGUAGE C STABLE STRICT PARALLEL SAFE ROWS 1;
COMMENT ON FUNCTION _btydti_stored_settings IS 'reads a pipeline''s settings without planning';

CREATE FUNCTION _btydti_stored_runs(regclass) RETURNS SETOF btydti_refit_run
AS 'MODULE_PATHNAME', 'btydti_stored_rows' LANGUAGE C STABLE STRICT PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION _btydti_stored_runs IS 'reads a pipeline''s runs without planning';

CREATE VIEW _btydti_pipeline_tables WITH (security_barrier) AS
SELECT pipeline.name, pg_get_userbyid(settings.relowner) AS owner, nspname AS schema,
       settings.oid::regclass AS settings, runs.oid::regclass AS runs,
       format('%I.%I', nspname, pipeline.name || '_scores') AS scores
FROM pg_class settings
JOIN pg_namespace ON pg_namespace.oid = settings.relnamespace
CROSS JOIN LATERAL substring(settings.relname FROM '^(.+)_refit_settings$') AS pipeline (name)
JOIN pg_class runs
  ON (runs.relnamespace, runs.relowner, runs.relname::text, runs.reloftype) =
     (settings.relnamespace, settings.relowner, pipeline.name || '_refit_runs',
      'btydti_refit_run'::regtype::oid)
WHERE settings.reloftype = 'btydti_refit_settings'::regtype
  AND (settings.relkind, runs.relkind) = ('r', 'r') AND settings.relpersistence <> 't'
  AND pg_has_role(settings.relowner, 'USAGE');
COMMENT ON VIEW _btydti_pipeline_tables IS 'the tables of the pipelines the caller may see';
GRANT SELECT ON _btydti_pipeline_tables TO PUBLIC;

-- Even a superuser acts on its own pipelines only: a refit runs whatever the source's owner wrote.
CREATE FUNCTION _btydti_own_pipeline(name text) RETURNS _btydti_pipeline_tables
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    pipeline @extschema@._btydti_pipeline_tables;
BEGIN
    SELECT * INTO STRICT pipeline FROM @extschema@._btydti_pipeline_tables p
    WHERE p.name = _btydti_own_pipeline.name AND p.owner = current_user;
    RETURN pipeline;
EXCEPTION
    WHEN no_data_found THEN
        RAISE undefined_object USING
            MESSAGE = format('role %I has no pipeline named %L', current_user, name),
            HINT = 'Call btydti_register first, or SET ROLE to the owner shown in btydti_status.';
    WHEN too_many_rows THEN
        RAISE ambiguous_alias USING
            MESSAGE = format('role %I has a pipeline named %L in several schemas',
                             current_user, name),
            HINT = 'Drop or rename the _refit_settings and _refit_runs tables of all but one.';
END $$;
COMMENT ON FUNCTION _btydti_own_pipeline IS 'the tables of the caller''s pipeline of that name';

-- An UPDATE rather than a lock, so that a transaction whose snapshot predates the last refit
-- fails to serialise, where it would have added its scores to ones it cannot see.
CREATE FUNCTION _btydti_lock_pipeline(name text) RETURNS btydti_refit_settings
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    settings @extschema@.btydti_refit_settings;
BEGIN
    EXECUTE format('UPDATE %s SET horizon = horizon RETURNING *',
                   (@extschema@._btydti_own_pipeline(name)).settings) INTO STRICT settings;
    RETURN settings;
END $$;
COMMENT ON FUNCTION _btydti_lock_pipeline IS
    'waits its turn at a pipeline, keeps it until the transaction ends, and gives its settings';

CREATE FUNCTION _btydti_save_run(name text, run btydti_refit_run) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    keep_runs integer := (@extschema@._btydti_lock_pipeline(name)).keep_runs;
    runs regclass := (@extschema@._btydti_own_pipeline(name)).runs;
BEGIN
    EXECUTE format('DELETE FROM %s WHERE run = ($1).run', runs) USING run;
    EXECUTE format('INSERT INTO %s SELECT ($1).*', runs) USING run;
    -- The run behind the present scores outlives any number of failures.
    EXECUTE format($sql$
        DELETE FROM %1$s
        WHERE run NOT IN (SELECT run FROM %1$s ORDER BY run DESC LIMIT $1)
          AND run NOT IN (SELECT run FROM %1$s WHERE status = 'succeeded'
                          ORDER BY finished_at DESC LIMIT 1)$sql$, runs) USING keep_runs;
END $$;
COMMENT ON FUNCTION _btydti_save_run IS 'stores a run, and forgets the oldest';
