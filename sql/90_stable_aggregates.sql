-- CREATE AGGREGATE marks every aggregate immutable and has no option for it. postgres_fdw would
-- then send those that read the time zone or DateStyle to its shards, whose settings differ.
UPDATE pg_catalog.pg_proc SET provolatile = 's'
WHERE oid IN (
    SELECT aggfnoid
    FROM pg_catalog.pg_aggregate JOIN pg_catalog.pg_proc AS step ON step.oid = aggtransfn
    WHERE step.probin = 'MODULE_PATHNAME' AND step.provolatile = 's');
