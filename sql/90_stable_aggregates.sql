-- CREATE AGGREGATE marks every aggregate immutable and has no option for it. postgres_fdw would
-- then send those that read the time zone or DateStyle to its shards, whose settings differ.
-- pg_upgrade creates the aggregates again, so this must be there to be called after it.
CREATE PROCEDURE _mark_stable_aggregates()
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE pg_proc SET provolatile = 's'
    WHERE oid IN (SELECT aggfnoid FROM pg_aggregate JOIN pg_proc AS step ON step.oid = aggtransfn
                  WHERE step.probin = 'MODULE_PATHNAME' AND step.provolatile = 's')
$$;
COMMENT ON PROCEDURE _mark_stable_aggregates IS
    'keeps aggregates that read a setting off shards; a superuser calls it after pg_upgrade';

CALL _mark_stable_aggregates();
