# shellcheck shell=bash
# Dumps, restores, binary COPY and pg_upgrade keep every value, pipeline and run, with the extension
# in a schema whose name needs quoting.
source test/system.sh

server_start main
server_start other
other=$SCRATCH/other
export PGOPTIONS='-c search_path=public,"Conj\ HMM" -c client_min_messages=warning'
install='CREATE SCHEMA "Conj HMM"; CREATE EXTENSION conjhmm SCHEMA "Conj HMM";
         GRANT USAGE ON SCHEMA "Conj HMM" TO PUBLIC; GRANT CREATE ON SCHEMA public TO PUBLIC'

# The analyst owns the tables, but not the database. The other server's OIDs are not this one's.
sql_script -c "$install" -c 'CREATE ROLE analyst LOGIN' \
    -c 'GRANT CREATE ON DATABASE postgres TO analyst'
sql_script -h "$other" -c 'CREATE ROLE heir LOGIN' -c 'CREATE ROLE analyst LOGIN' \
    -c 'SELECT lo_create(0) FROM generate_series(1, 77)'
export PGUSER=analyst
sql_script -f test/stored/values.sql \
    -c 'CREATE VIEW best AS SELECT * FROM shop_scores WHERE clv > 1'
sql "CALL btydti_refit('shop', date '2000-01-01')" &>/dev/null || true

tables=(stored_values histories shop_refit_settings shop_refit_runs shop_scores)
contents() {
    for relation in "${tables[@]}" btydti_pipelines btydti_runs btydti_status best; do
        sql "SELECT to_jsonb(r) - 'owner' FROM $relation r ORDER BY 1" "$@"
    done
}
original=$(contents)
is "$(sql "SELECT string_agg(status, ' ' ORDER BY run) FROM btydti_runs")" \
    'succeeded succeeded failed' 'there are runs to keep'

# restored DATABASE ROLE HOW
restored() {
    local connection=(-h "$other" -d "$1" -U "$2")
    is "$(contents "${connection[@]}")" "$original" "$3 keeps everything"
    PGOPTIONS='-c search_path=' sql "CALL \"Conj HMM\".btydti_refit('shop')" "${connection[@]}"
    is "$(sql 'SELECT owner, status, scores_run FROM btydti_status' "${connection[@]}")" \
        "$2|succeeded|4" 'and its owner refits there, with an empty search_path'
}

for database in plain custom unprivileged; do createdb -h "$other" -U postgres "$database"; done

pg_dump | sql_script -h "$other" -U postgres -d plain
restored plain analyst 'a plain dump by an ordinary role'

pg_dump -U postgres --format=custom --file="$SCRATCH/dump"
pg_restore -h "$other" -U postgres -d custom --jobs=2 --exit-on-error "$SCRATCH/dump"
restored custom analyst 'a custom dump, restored in parallel,'

sql "$install" -h "$other" -U postgres -d unprivileged
pg_restore -h "$other" -U heir -d unprivileged --schema=public --no-owner --no-privileges \
    --exit-on-error "$SCRATCH/dump"
restored unprivileged heir 'a restore by an ordinary role of another name'

for table in "${tables[@]}"; do
    sql "COPY $table TO STDOUT (FORMAT binary)" |
        sql "TRUNCATE $table" -c "COPY $table FROM STDIN (FORMAT binary)" -h "$other" -d plain
done
restored plain analyst 'binary COPY'

stable="SELECT oid::regprocedure::text FROM pg_proc
        WHERE prokind = 'a' AND provolatile = 's' ORDER BY 1"
marked=$(sql "$stable")
other=$SCRATCH/upgraded
server_start upgraded
server_ctl upgraded stop
server_ctl main stop
as_server_user env -C "$SCRATCH" "$SERVER_BIN/pg_upgrade" -U postgres -b "$SERVER_BIN" \
    --no-sync -d main -D upgraded | sed 's/^/# /'
server_ctl upgraded start
restored postgres analyst pg_upgrade
isnt "$(sql "$stable" -h "$other")" "$marked" 'it forgets which aggregates are stable'
sql 'CALL _mark_stable_aggregates()' -h "$other" -U postgres
is "$(sql "$stable" -h "$other")" "$marked" 'until the documented call'

done_testing
