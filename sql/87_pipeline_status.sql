-- What pipelines there are, and how their runs went.

CREATE VIEW btydti_pipelines AS
SELECT name, owner, schema, scores, stored.*
FROM _btydti_pipeline_tables, _btydti_stored_settings(settings) stored;
COMMENT ON VIEW btydti_pipelines IS 'the settings of each pipeline the caller may see';

-- A run that never recorded its end is still going only if its backend has the pipeline's turn, or
-- waits for it, and has not started a later run. A standby cannot see the primary's locks.
CREATE VIEW btydti_runs AS
SELECT name, owner, run,
       CASE
           WHEN status <> 'running' THEN status
           WHEN pg_is_in_recovery() THEN 'unfinished'
           WHEN is_last_of_backend AND EXISTS (
               SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
               WHERE (pg_locks.pid, datname, relation, mode) =
                     (stored.pid, current_database(), settings::oid, 'RowExclusiveLock')
           ) THEN 'running'
           ELSE 'interrupted'
       END AS status,
       as_of, as_of_period, started_at, finished_at, pid, error_code, error, model, spend,
       (model).converged, customers, customers_fitted, rows_read, rows_without_customer,
       rows_without_day, rows_after_as_of, rows_not_purchases, rows_without_amount,
       periods_since_last_order, read_time, fit_time, score_time
FROM _btydti_pipeline_tables,
     LATERAL (SELECT *, run = max(run) OVER (PARTITION BY pid) AS is_last_of_backend
              FROM _btydti_stored_runs(runs)) stored;
COMMENT ON VIEW btydti_runs IS 'the kept runs of each pipeline the caller may see';

CREATE VIEW btydti_status AS
SELECT name, owner, scores,
       (SELECT string_agg(schedule, '; ') FROM _btydti_jobs(name, owner)) AS schedule,
       coalesce(latest.status, 'never run') AS status, latest.started_at, latest.error,
       good.run AS scores_run, good.as_of, good.as_of_period, good.finished_at AS refitted_at,
       good.finished_at - good.started_at AS duration, good.customers, good.converged,
       good.periods_since_last_order, good.periods_since_last_order > stale_after AS source_is_stale
FROM btydti_pipelines
LEFT JOIN (SELECT DISTINCT ON (name, owner) * FROM btydti_runs ORDER BY name, owner, run DESC)
    latest USING (name, owner)
LEFT JOIN (SELECT DISTINCT ON (name, owner) * FROM btydti_runs WHERE status = 'succeeded'
           ORDER BY name, owner, finished_at DESC) good USING (name, owner);
COMMENT ON VIEW btydti_status IS
    'how each pipeline''s last run ended, and how fresh its scores are';

GRANT SELECT ON btydti_pipelines, btydti_runs, btydti_status TO PUBLIC;
