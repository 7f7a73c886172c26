# shellcheck shell=bash
# A real pg_cron fires refits: by connection, by background worker, and in another database.
source test/system.sh
[[ -f $("$PG_CONFIG" --pkglibdir)/pg_cron.so ]] || skip_all 'this PostgreSQL has no pg_cron'

# Jobs connect to this server's own socket.
server_start main shared_preload_libraries=pg_cron "cron.host='$PGHOST'"
sql 'CREATE ROLE analyst LOGIN'
createdb other
for database in postgres other; do
    sql_script -d "$database" <<'SQL'
CREATE SCHEMA "Conj HMM";
CREATE EXTENSION conjhmm SCHEMA "Conj HMM";
GRANT ALL ON SCHEMA public, "Conj HMM" TO analyst;
SET ROLE analyst;
\i examples/shop.sql
UPDATE orders SET ordered_at = ordered_at + (current_date - date '2026-12-31');
SELECT "Conj HMM".btydti_register('Bob''s shop', 'orders', 'customer', 'ordered_at', 'amount');
CALL "Conj HMM".btydti_refit('Bob''s shop', current_date - 100);
SQL
done
sql 'CREATE EXTENSION pg_cron'

export PGUSER=analyst PGOPTIONS='-c search_path=public,"Conj\ HMM"'
as_dba() { PGUSER=postgres sql "$@"; }
schedule() { sql "SELECT btydti_schedule('Bob''s shop', '$1') > 0" "${@:2}" 2>&1 || true; }
scores() { sql "SELECT sum(clv) FROM \"Bob's shop_scores\"" "$@"; }

like "$(schedule '* * * * *')" 'GRANT USAGE ON SCHEMA cron TO analyst' \
    'a missing grant is explained'
as_dba 'GRANT USAGE ON SCHEMA cron TO analyst'
before=$(scores)

advice=$(schedule '* * * * *' -d other | grep -o 'SELECT cron.schedule_in_database.*')
as_dba "$advice" >/dev/null

schedule '0 3 * * *' >/dev/null
like "$(schedule 'now and then')" 'invalid schedule' 'a bad schedule is refused'
is "$(sql 'SELECT schedule FROM btydti_status')" '0 3 * * *' 'and leaves the last one'
is "$(schedule '* * * * *') $(sql 'SELECT schedule FROM btydti_status')" 't * * * * *' \
    'scheduling again replaces the job'
is "$(as_dba "SELECT btydti_unschedule('Bob''s shop')")" f "another role's job is left alone"

sql_script <<'SQL'
CREATE MATERIALIZED VIEW fits AS
SELECT customer, btydti_fit(btydti_history(ordered_at, current_date - 1)) AS fit
FROM orders GROUP BY customer;
CREATE UNIQUE INDEX ON fits (customer);
INSERT INTO orders VALUES (0, current_date - 50, 10);
SELECT cron.schedule('fits', '* * * * *', 'REFRESH MATERIALIZED VIEW CONCURRENTLY public.fits');
SQL

fired="SELECT scores_run > 1 AND as_of = started_at::date - 1 FROM btydti_status"
await "$fired"
isnt "$(scores)" "$before" 'the job refits as of yesterday, and the scores change'
PGDATABASE=other await "$fired"
isnt "$(scores -d other)" "$before" 'so does a job made in another database as the error advised'
await 'SELECT count(*) = 1 FROM fits WHERE customer = 0'
is "$(sql 'SELECT (fit).periods FROM fits WHERE customer = 0')" 49 \
    'a materialised view is refreshed'

schedule @reboot >/dev/null
await "SELECT status = 'succeeded' FROM btydti_status"
sql 'ALTER TABLE orders RENAME TO moved'
as_dba 'ALTER SYSTEM SET cron.use_background_workers = on'
server_ctl main restart
await "SELECT status = 'failed' FROM btydti_status"
is "$(sql 'SELECT error FROM btydti_status')" 'there is no table or view public.orders' \
    "a background worker's failure shows"

sql_script -c "SELECT btydti_unregister('Bob''s shop')"
is "$(sql "SELECT count(*) FROM cron.job WHERE jobname ^@ 'btydti_refit'")" 0 \
    'unregistering removes the job'

done_testing
